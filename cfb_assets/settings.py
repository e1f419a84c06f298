"""Every fitted number. `pressbox tune cfb` refits them on the development seasons."""

from dataclasses import dataclass

from cfb_assets.plays.settings import PlaySettings
from shared.ratings.kalman import FilterSettings
from shared.ratings.team_elo import EloSettings
from shared.ratings.totals import TotalsSettings
from shared.settings import setting


@dataclass(frozen=True)
class EvidenceSettings:
    """What the filter takes from a game."""

    soft_cap: float = setting(135, "The most points that a rout can count for.", 10, 1000)
    win_bonus: float = setting(2.05, "Points added to the winner's margin.", 0, 20)
    pace_power: float = setting(0.151, "How much less a margin says in a shoot-out.", 0, 1)
    usual_total: float = setting(54, "The total at which a margin counts as it stands.", 1, 200)
    pace_offset: float = setting(10, "Points added to a total before it is compared with the usual one.", 1, 100)
    bowl_noise: float = setting(3.05, "A bowl's variance, as a multiple of a usual game's.", 0.1, 10)
    mismatch_noise: float = setting(1.14, "The same for a game against a team outside the FBS.", 0.1, 10)
    home_advantage: float = setting(3, "Points for playing at home, before any game is seen.", -10, 10)
    home_variance: float = setting(1, "The variance of that.", 0, 100)
    home_season_variance: float = setting(0.02, "What each summer adds to it.", 0, 10)


@dataclass(frozen=True)
class ChampionSettings:
    priors: dict[str, tuple[float, float]] = setting(
        {
            "score_margin": (1.0, 0.1),
            "play_edge": (0.4, 0.1),
            "talent": (2.2, 1.0),
            "blue_chips": (0.5, 1.0),
            "returning": (1.1, 1.0),
            "reloading": (0.4, 0.5),
            "adjustment": (1.0, 0.0),
            "at_home": (0.0, 0.5),
            "named_host": (1.5, 1.0),
            "rest": (0.0, 0.1),
            "last_opponent": (0.0, 0.03),
        },
        "A weight's mean and standard deviation before the fit. A deviation of 0 fixes it.",
    )
    margin_sd: float = setting(16, "How far margins fall from the forecast, which weighs games against priors.", 1, 50)
    scale: float = setting(0.85, "The sharpness of the curve from margin to chance, before the fit.", 0.3, 2)
    scale_sd: float = setting(0.1, "The standard deviation of that.", 0.001, 1)
    usual_variance: float = setting(160, "The variance that each game's own is averaged with.", 1, 1000)
    seasons: int = setting(10, "The seasons that the weights learn from.", 1, 100)


@dataclass(frozen=True)
class CommitteeSettings:
    priors: dict[str, tuple[float, float]] = setting(
        {
            "losses": (-3.0, 1.0),
            "title_game_lost": (-1.4, 1.0),
            "schedule": (1.9, 1.0),
            "rating": (0.2, 0.1),
            "power_champion": (1.6, 1.0),
            "outsider": (-2.2, 1.0),
        },
        "A weight's mean and standard deviation before the fit, in log-odds of being ranked above another team.",
    )
    places: int = setting(12, "The places of each ranking that it learns from. Lower down, losses count less.", 2, 25)
    noise: float = setting(0.8, "How capricious a simulated committee is, as a multiple of the fitted one.", 0.05, 10)


@dataclass(frozen=True)
class SeasonSettings:
    simulations: int = setting(20_000, "The seasons played for an edition.", 100, 2_000_000)
    backtest_simulations: int = setting(4000, "The seasons played for each Monday of the back-test.", 100, 2_000_000)
    daily_variance: float = setting(0.2, "What each day until selection adds to the variance of a true rating.", 0, 5)


@dataclass(frozen=True)
class MarketSettings:
    spread_sd: float = setting(15.5, "How far margins fall from the spread.", 1, 50)


@dataclass(frozen=True)
class Settings(PlaySettings):
    elo: EloSettings = EloSettings(k=80, home_advantage=60, carry_over=0.85)
    filter: FilterSettings = FilterSettings(
        margin_variance=103,
        surprise_cap=45,
        daily_variance=0.121,
        carry_over=0.637,
        long_memory=0.241,
        memory_decay=0.939,
        group_carry_over=0.939,
        summer_variance=18.4,
        group_variance=0.438,
        initial_variance=265,
        newcomer_gap=-14.9,
    )
    evidence: EvidenceSettings = EvidenceSettings()
    totals: TotalsSettings = TotalsSettings(
        usual_total=53,
        game_variance=250,
        daily_variance=0.127,
        carry_over=0.5,
        long_memory=0.15,
        summer_variance=23,
        level_daily_variance=0.02,
        level_summer_variance=6,
        measure_prior_games=3000,
        seasons=100,
    )
    champion: ChampionSettings = ChampionSettings()
    committee: CommitteeSettings = CommitteeSettings()
    season: SeasonSettings = SeasonSettings()
    market: MarketSettings = MarketSettings()
