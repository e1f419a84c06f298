"""Every fitted number. `pressbox tune ncaa` refits them, on regular seasons up to 2022 unless a section says so."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from ncaa_assets import MEN, WOMEN
from shared.ratings.kalman import FilterSettings
from shared.ratings.team_elo import EloSettings
from shared.ratings.totals import TotalsSettings
from shared.settings import setting

MENS_FILTER = FilterSettings(
    margin_variance=95,
    surprise_cap=40,
    daily_variance=0.04,
    carry_over=0.56,
    long_memory=0.25,
    memory_decay=0.82,
    summer_variance=18,
    group_variance=0.5,
    initial_variance=60,
    newcomer_gap=-5,
)
WOMENS_FILTER = FilterSettings(
    margin_variance=95,
    surprise_cap=60,
    daily_variance=0.11,
    carry_over=0.7,
    long_memory=0.2,
    memory_decay=0.8,
    summer_variance=25,
    group_variance=0.6,
    initial_variance=120,
    newcomer_gap=-5,
)
MENS_TOTALS = TotalsSettings(
    usual_total=138,
    daily_variance=0.2,
    carry_over=0.52,
    long_memory=0.15,
    summer_variance=26,
    level_daily_variance=0.15,
    seasons=6,
)
COMMITTEE = {
    "rating": 0.27,
    "sheet": 0.29,
    "results": 0.25,
    "rpi": 0.29,
    "wins_above_bubble": 0.2,
    "conference_above_bubble": 0.35,
    "good_wins": 0.5,
    "field_wins": 4.0,
    "thin_record": -7.0,
    "automatic": 0.7,
}
FIELD_SIZES = {MEN: {"2001": 65, "2011": 68, "2027": 76}, WOMEN: {"2022": 68, "2027": 76}}
PER_POINT = {
    "threes": 0.29,
    "free_throws": 0.04,
    "threes_tried": 0.02,
    "free_throws_tried": 0.2,
    "turnovers": -0.14,
    "rebounds": 0.04,
    "assists": 0.29,
    "steals": 0.1,
    "blocks": 0.06,
    "fouls": -0.1,
    "winning": 0.24,
    "overtime": 0.0,
    "blowouts": 0.25,
}


@dataclass(frozen=True)
class RatingSettings:
    men: FilterSettings = setting(MENS_FILTER, "The men's filter.")
    women: FilterSettings = setting(WOMENS_FILTER, "The women's filter.")
    home_court: float = setting(3.3, "Points that a home court is worth, before any game.", -20, 20)
    home_court_variance: float = setting(1.0, "The variance of that.", 0, 100)
    home_court_drift: float = setting(0.05, "The variance that each summer adds to it.", 0, 100)
    per_point: Mapping[str, float] = setting(PER_POINT, "The edge that goes with each point of margin.", -5, 5)
    blowout: int = setting(20, "The margin beyond which points are rated apart.", 1, 200)
    free_throw_worth: float = setting(0.7, "Points from an average free throw.", 0, 1)
    two_worth: float = setting(0.96, "Points from an average two-point shot.", 0, 2)
    shooting_prior_games: float = setting(6.0, "Average games that a team's shooting starts a season with.", 0, 1000)
    edge_half_life: float = setting(200.0, "Home or road games in which a team's edge there fades by half.", 1, 10_000)
    edge_prior_games: float = setting(100.0, "Games with no such edge that each team starts with.", 0, 10_000)
    edge_surprise_cap: float = setting(25.0, "The most points that one game counts for in that edge.", 1, 200)

    def of(self, league: str) -> FilterSettings:
        return self.men if league == MEN else self.women


@dataclass(frozen=True)
class ChampionSettings:
    seasons: int = setting(10, "How many recent seasons the weights are fitted on.", 1, 100)
    close_margin: float = setting(12.0, "Games count less as their expected margin passes this.", 1, 1000)
    shrinkage: float = setting(2000.0, "The ridge penalty on the weights of ratings.", 1e-3, 1e9)
    edge_shrinkage: float = setting(0.1, "The share of it that falls on courts and edges, which vary less.", 1e-3, 100)
    slope: float = setting(1.55, "Log odds for each standard deviation of margin, before any game.", 0.1, 5)
    slope_sd: float = setting(0.15, "How far earlier seasons may move that.", 1e-6, 10)
    bend: float = setting(0.15, "The weight of the margin's signed square, before any game.", -1, 1)
    bend_sd: float = setting(0.1, "How far earlier seasons may move that.", 1e-6, 10)
    tournament_scale_sd: float = setting(0.1, "How far tournaments may scale the log odds from 1.", 1e-6, 10)
    seed_weight_sd: float = setting(0.02, "How far they may move the weight of a seed line from 0.", 1e-6, 10)
    preseason_weight_sd: float = setting(0.015, "And that of a point of preseason rating.", 1e-6, 10)


@dataclass(frozen=True)
class ScoringSettings:
    men: TotalsSettings = setting(MENS_TOTALS, "The men's totals.")
    women: TotalsSettings = setting(replace(MENS_TOTALS, usual_total=128), "The women's.")
    three_worth: float = setting(1.02, "Points from an average three-point shot.", 0, 3)

    def of(self, league: str) -> TotalsSettings:
        return self.men if league == MEN else self.women


@dataclass(frozen=True)
class SelectionSettings:
    """Chosen on the fields up to 2019."""

    simulations: int = setting(10_000, "Seasons to play out.", 100, 1_000_000)
    field_size: Mapping[str, Mapping[str, int]] = setting(FIELD_SIZES, "Teams in the field, from that season.", 64, 96)
    net_from: Mapping[str, int] = setting({MEN: 2019, WOMEN: 2021}, "The season from which the NET replaced RPI.")
    net_results: float = setting(0.2, "The share of our stand-in for it that comes from wins, not margins.", 0, 1)
    seasons: int = setting(6, "How many recent fields the committee's weights are fitted on.", 1, 20)
    weights: Mapping[str, float] = setting(COMMITTEE, "The weight of each term, before any field.", -10, 10)
    weight_sd: float = setting(1.0, "How far those fields may move it, as a share of its size.", 1e-6, 100)
    bubble_rank: int = setting(45, "The rank of a bubble team.", 1, 400)
    bubble_width: float = setting(1.5, "Points of rating over which a team comes to look like one of the field.", 0.01)
    field_wins_head_start: float = setting(1.0, "Added to wins over such teams, before their log is taken.", 0.1)
    thin_record: float = setting(0.62, "The share of wins below which an at-large team is marked down.", 0, 1)
    home_court: float = setting(3.3, "Points that a home court is worth, in judging a result.", 0, 20)
    home_wins: float = setting(0.1, "The wins less losses that it is worth, a game.", 0, 1)
    game_sd: float = setting(11.0, "The standard deviation of a margin, likewise.", 1, 50)
    noise: float = setting(1.5, "How far a committee strays from the model. 1 is as in the fit.", 0, 20)
    unlisted_variance: float = setting(0.25, "What each day with no listed games adds to the square of that.", 0, 20)


@dataclass(frozen=True)
class EfficiencySettings:
    prior_games: float = setting(0.5, "Average games that offence, defence and tempo start from.", 1e-3, 100)


@dataclass(frozen=True)
class CrowdSettings:
    """Fitted to ESPN's published shares of picks, 2021-2024."""

    trust_in_ratings: float = setting(0.4, "The weight of our log odds in the public's.", 0, 10)
    trust_in_seeds: float = setting(0.7, "The weight of the log of the seeds' ratio.", 0, 10)


@dataclass(frozen=True)
class MarketSettings:
    spread_sd: float = setting(11.0, "How far margins fall from the spread.", 1, 50)


@dataclass(frozen=True)
class Settings:
    elo: EloSettings = setting(EloSettings(k=50, home_advantage=80, carry_over=0.9), "The Elo baseline.")
    ratings: RatingSettings = setting(RatingSettings(), "The filter, and what it rates.")
    champion: ChampionSettings = setting(ChampionSettings(), "The blend, and its curve.")
    scoring: ScoringSettings = setting(ScoringSettings(), "Totals.")
    selection: SelectionSettings = setting(SelectionSettings(), "Résumés, the committee and the simulated season.")
    efficiency: EfficiencySettings = setting(EfficiencySettings(), "Offence, defence and tempo.")
    crowd: CrowdSettings = setting(CrowdSettings(), "How the rest of a pool picks.")
    market: MarketSettings = setting(MarketSettings(), "From spreads to chances.")
