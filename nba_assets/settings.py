"""Every fitted number, chosen on the seasons to 2019. tuning.py lists those that `pressbox tune nba` refits."""

from dataclasses import dataclass, field

from shared.ratings.kalman import FilterSettings
from shared.ratings.team_elo import EloSettings
from shared.ratings.totals import TotalsSettings
from shared.settings import setting

# Points credited for each entry in the box score. Only a starting point: the champion learns a weight for each too.
PRODUCTION = {
    "points": 0.8,
    "field_goals_attempted": -0.65,
    "free_throws_attempted": -0.25,
    "threes_attempted": 0.1,
    "offensive_rebounds": 0.4,
    "defensive_rebounds": 0.3,
    "assists": 0.45,
    "steals": 1.2,
    "blocks": 0.6,
    "turnovers": -0.9,
    "fouls": -0.1,
}
BOX = list(PRODUCTION)


@dataclass(frozen=True)
class Memory:
    """How a running average of a player's games forgets."""

    prior: float = setting(1.0, "The minutes, games or shots of a newcomer's figures that it starts with.", 0.001)
    forgets: float = setting(0.0, "The share of the past lost with each game.", 0, 1)
    summer: float = setting(0.9, "The share kept over an off-season.", 0, 1)
    move: float = setting(1.0, "The share kept on joining another team.", 0, 1)


@dataclass(frozen=True)
class ImpactSettings:
    """Adjusted plus-minus, in points per 48 minutes."""

    production: float = setting(0.3, "What is expected of a player for each point of production.")
    trust: float = setting(0.2, "And for each three minutes in close games.")
    first_variance: float = setting(5.6, "The variance of a newcomer's impact around that.", 0.01)
    game_variance: float = setting(0.002, "What each game adds to it.", 0)
    summer_variance: float = setting(0.27, "What a summer adds.", 0)
    carry_over: float = setting(0.98, "The share of his impact that lasts the summer.", 0, 1)
    margin_variance: float = setting(150.0, "The variance of 48 minutes' margin.", 1)
    home_court: float = setting(2.5, "The points that playing at home gives, which no player earns.")
    staggering: float = setting(0.5, "How far starters share the floor with starters.", 0)
    team_share: float = setting(0.43, "The credit for his whole team's surprise, which its own rating shares.", 0, 1)
    without_plus_minus: float = setting(0.3, "What a game tells about him where plus-minus is not recorded.", 0, 1)
    minutes_apart: float = setting(0.5, "The share of what the filter learns that narrows his uncertainty.", 0, 1)


@dataclass(frozen=True)
class FormSettings:
    points_for: dict[str, float] = setting(PRODUCTION, "Points of production for this entry in the box score.")
    box: Memory = Memory(430, 0.021, 0.64)
    production: Memory = Memory(440, 0.003, 0.58)
    on_court: Memory = Memory(1200, 0.005)
    workload: Memory = Memory(0.3, 0.32, 0.3, 0.5)
    trust: Memory = Memory(1, 0.032, 0.6, 0.9)
    rust: Memory = Memory(1, 0.2, 0.3)
    threes: Memory = Memory(250, 0.002, 0.95)
    free_throws: Memory = Memory(30, 0.002, 0.95)
    style: Memory = Memory(0.001, 0.05, 0.25)
    impact: ImpactSettings = ImpactSettings()
    close_game: float = setting(15.0, "The margin at which minutes say a third as much about the coach's trust.", 1)
    coasting_weight: float = setting(0.1, "How much minutes count while a team coasts to the playoffs.", 0.01, 1)
    recent_share: float = setting(0.2, "The last few games' share in his expected minutes.", 0, 1)
    early_exit: float = setting(0.6, "The share of his usual minutes below which he may have been hurt.", 0, 1)
    league_half_life: float = setting(60.0, "The days of play over which the league's average rates half forget.", 1)
    games_to_learn: float = setting(48.0, "The games over which a rookie makes up two thirds of what he lacks.", 1)
    prime_seasons: float = setting(7.0, "The seasons after which a player is a veteran.", 0)
    seasons_before_the_data: float = setting(5.0, "The experience assumed of those in the first box scores.", 0)


@dataclass(frozen=True)
class Weight:
    """The filter's first belief about a weight, in points."""

    mean: float = setting(0.0, "Where the weight starts.")
    variance: float = setting(1.0, "Its variance then.", 0)
    season_variance: float = setting(0.0, "The variance that it gains each summer.", 0)


@dataclass(frozen=True)
class ChampionSettings:
    teams_only: FilterSettings = field(default_factory=FilterSettings)
    # With players in the model, little is left for a team's own rating to do.
    with_players: FilterSettings = field(
        default=FilterSettings(
            surprise_cap=40, daily_variance=0.006, carry_over=0.65, summer_variance=1.2, initial_variance=8
        )
    )
    schedule: dict[str, Weight] = setting(
        {
            "home_court": Weight(3.0, 2.0, 0.15),
            "back_to_back": Weight(-1.5),
            "crowded": Weight(0.0, 0.25),
            "altitude": Weight(0.5),
            "coasting": Weight(-2.0, 2.0, 0.1),
            "tanking": Weight(-1.0, 1.0, 0.3),
            "rematch": Weight(0.0, 0.25),
        },
        "What the schedule does to a margin.",
    )
    traits: dict[str, Weight] = setting(
        dict.fromkeys(BOX, Weight(0.0, 0.017, 0.001))
        | {
            "production": Weight(0.4, 0.05, 0.001),
            "impact": Weight(0.6, 0.05, 0.001),
            "trust": Weight(0.05, 0.01, 0.001),
            "leading": Weight(0.1, 0.02, 0.001),
            "experience": Weight(0.5, 0.5, 0.01),
            "veteran": Weight(-0.1, 0.01),
            "fatigue": Weight(-0.2, 0.05, 0.001),
            "rust": Weight(0.0, 1.0, 0.01),
            "absent": Weight(-0.5, 0.5, 0.01),
        },
        "What a line-up's traits do to a margin.",
    )
    three_point_luck: float = setting(0.2, "The share of hot or cold three-point shooting taken off a margin.", 0, 1)
    free_throw_luck: float = setting(0.4, "Likewise, of free throws.", 0, 1)
    summer_turnover: float = setting(0.3, "The share of a team that has left unnoticed by opening night.", 0, 1)
    tilt_penalty: float = setting(3000.0, "The ridge penalty on the weights that split offence from defence.", 0.001)
    playoff_noise: float = setting(6.0, "How many playoff games tell as much as one in the regular season.", 0.1)
    deviation: float = setting(10.8, "The margin that gives an 84% chance, until results say otherwise.", 1)
    margin_sd: float = setting(12.5, "The spread of margins around a forecast, until results say otherwise.", 1)


@dataclass(frozen=True)
class OutlookSettings:
    """How ratings are carried through a season, and how wrong they turn out to be, in points."""

    lasting: float = setting(0.7, "The share of fatigue, rust or disruption that is left after a game.", 0, 1)
    playoff_stretch: float = setting(1.25, "Minutes asked of everyone in the playoffs, before the bench is cut.", 1, 2)
    settled: float = setting(2.1, "The standard deviation of a rating's error in mid-season.", 0)
    opening: float = setting(2.2, "The further error on opening night.", 0)
    games_to_settle: float = setting(6.0, "The games over which that fades.", 0.1)
    margin_sd: float = setting(12.0, "The spread of margins for which those hold. They grow with it.", 1)
    attendance: float = setting(0.2, "The spread of the share of games that a player turns out to play.", 0, 1)
    daily_variance: float = setting(0.1, "Added to a game's margin variance for each day that it lies ahead.", 0)


@dataclass(frozen=True)
class SimulationSettings:
    simulations: int = setting(20_000, "How many times the rest of the season is played.", 1, 2_000_000)
    seed: int = setting(0, "The seed of the random draws.", 0)


@dataclass(frozen=True)
class ElasticSettings:
    l1_ratio: float = setting(0.5, "The lasso's share of the Elastic model's penalty.", 0, 1)


@dataclass(frozen=True)
class MarketSettings:
    spread_sd: float = setting(11.8, "The spread of margins around the market's line.", 1)


@dataclass(frozen=True)
class Settings:
    elo: EloSettings = field(default_factory=EloSettings)
    form: FormSettings = field(default_factory=FormSettings)
    champion: ChampionSettings = field(default_factory=ChampionSettings)
    totals: TotalsSettings = TotalsSettings(
        usual_total=200, game_variance=300, daily_variance=0.28, carry_over=0.42, long_memory=0.1, summer_variance=11,
        level_daily_variance=0.2, level_summer_variance=8, trait_variance=0.08,
    )  # fmt: skip
    outlook: OutlookSettings = field(default_factory=OutlookSettings)
    simulation: SimulationSettings = field(default_factory=SimulationSettings)
    elastic: ElasticSettings = field(default_factory=ElasticSettings)
    market: MarketSettings = field(default_factory=MarketSettings)
