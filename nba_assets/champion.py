"""The champion: a Kalman filter on margins, over the teams, the schedule and the traits of those who play."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass
from datetime import date

import numpy as np
import polars as pl

from nba_assets.players.lineups import LUCK, of_home_and_away, surpluses
from nba_assets.players.traits import ABILITIES, WEIGHED
from nba_assets.schedule import CIRCUMSTANCES
from nba_assets.settings import ChampionSettings, Weight
from shared.data.sides import PLAYED
from shared.evaluation.tracking import Report
from shared.evaluation.walk_forward import forecast_report
from shared.ratings.kalman import Effect, Filtered, State, filter_margins
from shared.ratings.margin_model import WinCurve, outcomes
from shared.ratings.normal import win_chance
from shared.ratings.ridge import fit_ridge

c = pl.col
SEASONS_FOR_DEVIATION = 5
RECENT_GAMES = 300
REPORTED_GAMES = 1230
TILT_GAMES = 6000
MARGIN_GAMES, PRIOR_GAMES = 2500, 50
TILTING = [*ABILITIES, "scoring"]


def with_inputs(games: pl.DataFrame, lineups: pl.DataFrame) -> pl.DataFrame:
    """Games with every column that the filter reads. Games to come have no line-up yet, and are left at zero."""
    brought = [f"{when}_{trait}" for when in ("expected", "active") for trait in WEIGHED]
    home, away = (
        lineups.select(side.fill_null(0).name.prefix("both_"))
        for side in of_home_and_away(c("opener", "possessions", *(f"active_{t}" for t in TILTING)).cast(pl.Float32))
    )
    per_game = surpluses(lineups, [*CIRCUMSTANCES, *brought, *LUCK]).drop("date").hstack(home + away)
    return (
        games.select("game_id", "season", "date", "stage", "home_id", "away_id", "home_score", "away_score", "neutral")
        .join(per_game, on="game_id", how="left", maintain_order="left")
        .with_columns(
            c("boxed").fill_null(False),
            c(*CIRCUMSTANCES, *brought, "both_opener").fill_null(0),
            home_court=(~c("neutral")).cast(pl.Float64),
            margin=c("home_score") - c("away_score"),
        )
    )


def knows_players(inputs: pl.DataFrame) -> bool:
    """Whether most recent games have player box scores, and enough of them to have seen every team's rotation."""
    return 2 * inputs.select(c("boxed").filter(PLAYED).tail(RECENT_GAMES).sum()).item() > RECENT_GAMES


def as_effects(weights: dict[str, Weight]) -> list[Effect]:
    return [Effect(name, *astuple(weight)) for name, weight in weights.items()]


def filter_teams(inputs: pl.DataFrame, settings: ChampionSettings, states_on: Iterable[date] = ()) -> Filtered:
    """The filter on results and the schedule alone."""
    return filter_margins(inputs, settings.teams_only, as_effects(settings.schedule), states_on=states_on)


def filter_players(inputs: pl.DataFrame, settings: ChampionSettings, states_on: Iterable[date] = ()) -> Filtered:
    """The filter with line-ups, from the first season of box scores. It learns from who was active on the night."""
    games = inputs.filter(c("season") >= c("season").filter("boxed").min()).with_columns(
        *(c(f"active_{trait}").alias(trait) for trait in WEIGHED),
        earned=c("margin") - pl.sum_horizontal(getattr(settings, luck) * c(luck) for luck in LUCK),
        noise=pl.when(c("stage") == "playoffs").then(settings.playoff_noise).otherwise(1.0),
    )
    effects = as_effects(settings.schedule | {trait: settings.traits[trait] for trait in WEIGHED})
    return filter_margins(games, settings.with_players, effects, target="earned", noise="noise", states_on=states_on)


def day_before_margins(filtered: Filtered, settings: ChampionSettings) -> pl.DataFrame:
    """Replace `expected`, which knew the night's line-ups, by the margin expected the day before."""
    games, stayed = filtered.games, 1 - settings.summer_turnover * c("both_opener") / 2
    active, expected = (games.select(f"{when}_{t}" for t in WEIGHED).to_numpy() for when in ("active", "expected"))
    surprise = active.astype(float) - games.select(stayed).to_numpy() * expected
    return games.with_columns(c("expected") - (filtered.weights[:, -len(WEIGHED) :] * surprise).sum(axis=1))


def for_win_curve(games: pl.DataFrame, settings: ChampionSettings) -> pl.DataFrame:
    """The filter's results, all with one deviation: its own would hint at the night's line-ups."""
    return outcomes(games).select(
        "game_id", "season", "date", "stage", "a_id", "b_id", "a_won", "expected", deviation=settings.deviation
    )


def fit_win_curve(results: pl.DataFrame) -> WinCurve:
    return WinCurve.fit(results.filter(c("season") > c("season").max() - SEASONS_FOR_DEVIATION))


def fit_tilt(inputs: pl.DataFrame, settings: ChampionSettings) -> dict[str, float]:
    """What each trait adds to both sides' points together, at an even pace: offence less defence."""
    both = [f"both_active_{trait}" for trait in TILTING]
    games = inputs.select("season", *both, points=c("home_score") + c("away_score"), pace="both_possessions")
    games = games.filter(c("pace") > 0).tail(TILT_GAMES)
    table = games.select(c("points") * c("pace").mean() / c("pace"), *both).to_numpy().astype(float)
    for season in games["season"].unique():
        rows = (games["season"] == season).to_numpy()
        table[rows] -= table[rows].mean(axis=0)
    weights = fit_ridge(table[:, 1:], table[:, 0], settings.tilt_penalty)
    return dict(zip(TILTING, weights.round(9).tolist(), strict=True))


@dataclass(frozen=True)
class Champion:
    """The filter's belief on each of several days."""

    states: dict[date, State]
    tilt: dict[str, float]
    summer_turnover: float
    deviation: float
    margin_sd: float
    """The spread of real margins around the forecast. Wider than `deviation`, as late fouls and benches distort it."""
    margins: np.ndarray
    """Its day-before margin for each game that it was fitted on, and NaN before the filter starts."""
    recent: pl.DataFrame
    """The last results, with that as `expected`, and the teams' own ratings before them."""

    @property
    def today(self) -> date:
        return max(self.states)


def fit_champion(inputs: pl.DataFrame, settings: ChampionSettings, days: Iterable[date]) -> Champion:
    """From the best filter that the data allows. As in the back-test, the win curve comes from earlier seasons."""
    if knows_players(inputs):
        filtered = filter_players(inputs, settings, days)
        games, tilt = day_before_margins(filtered, settings), fit_tilt(inputs, settings)
    else:
        filtered = filter_teams(inputs, settings, days)
        games, tilt = filtered.games, {}
    played = games.drop("^(active|expected|both)_.*$").filter(PLAYED)
    misses = (played["margin"] - played["expected"]).tail(MARGIN_GAMES).to_numpy()
    curve = fit_win_curve(for_win_curve(played, settings).filter(c("season") < inputs["season"].max()))
    margins = inputs.select("game_id").join(played, on="game_id", how="left", maintain_order="left")["expected"]
    return Champion(
        filtered.states,
        tilt,
        settings.summer_turnover,
        deviation=settings.deviation / curve.sharpness,
        margin_sd=float(
            np.sqrt(((misses**2).sum() + PRIOR_GAMES * settings.margin_sd**2) / (len(misses) + PRIOR_GAMES))
        ),
        margins=margins.cast(pl.Float32).to_numpy(),
        recent=played.tail(REPORTED_GAMES).select("game_id", "margin", "expected", "home_rating", "away_rating"),
    )


def champion_report(model: Champion) -> Report:
    from shared.evaluation.quick_plots import bar_chart

    effects = model.states[model.today].effects
    metrics = {"home_advantage": effects["home_court"], "deviation": model.deviation, "margin_sd": model.margin_sd}
    recent = model.recent.with_columns(a_won=c("margin") > 0)
    scored = forecast_report(recent, win_chance(recent["expected"], model.deviation), brief=True)
    return scored | Report(metrics, {"weights": bar_chart("The champion's weights", effects, "Points per unit")})
