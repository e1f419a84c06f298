"""Leave-one-season-out tests of the play-level models."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from cfb_assets import LEAGUE
from cfb_assets.plays import charts
from cfb_assets.plays.epa import blended_probabilities
from cfb_assets.plays.models.champions import PlayModels
from cfb_assets.plays.models.gam import WinProbabilityGam
from cfb_assets.plays.models.multinomial import Multinomial
from cfb_assets.plays.models.state import NEXT_SCORES, POINTS, SNAP, States, outcome_index, snaps_of
from cfb_assets.plays.settings import GamSettings, InGameSettings
from cfb_assets.plays.training import FEWEST_GAMES
from shared.evaluation.metrics import calibration_error, log_loss
from shared.evaluation.tracking import Model, Report, Tracker
from shared.evaluation.walk_forward import Fold, cross_validate

c = pl.col
MOST_SEASONS, REPORTED_SNAPS = 5, 50_000
BANDS = {"99": (99, 99), "70-79": (70, 79), "10-19": (10, 19), "1-9": (1, 9), "1": (1, 1)}
"""The yards to goal for which the published method gives figures."""
ENDS = {"last two minutes": 120, "last ten seconds": 10}
CLOSE = (c("half") == 2) & (c("lead").abs() <= 8)
NEXT_SCORE_MODELS = ("multinomial", "multinomial_field_goals", "champion", "champion_even_teams")
WIN_MODELS = ("gam", "champion")


@dataclass(frozen=True)
class Contenders:
    """All the models of a fold, fitted together since they build on each other."""

    gam: WinProbabilityGam
    champions: PlayModels

    @classmethod
    def fit(cls, plays: pl.DataFrame, in_game: InGameSettings, gam: GamSettings) -> Self:
        snaps = snaps_of(plays)
        return cls(WinProbabilityGam.fit(snaps, Multinomial.fit(snaps), gam), PlayModels.fit(plays, in_game))

    def predict(self, snaps: pl.DataFrame) -> np.ndarray:
        """Seven columns for each of the NEXT_SCORE_MODELS, and one for each of the WIN_MODELS."""
        s, multinomial, champion = States.of(snaps), self.gam.next_score.probabilities, self.champions.next_scores
        published = multinomial(s), blended_probabilities(snaps, multinomial, self.champions.kicking)
        wins = self.gam.chance(s), self.champions.win_probability(s)
        return np.column_stack([*published, champion(s, even=False), champion(s), *wins])


def _by_model(forecasts: np.ndarray) -> tuple[dict[str, np.ndarray], dict[str, np.ndarray]]:
    next_scores = np.hsplit(forecasts[:, : -len(WIN_MODELS)], len(NEXT_SCORE_MODELS))
    wins = forecasts[:, -len(WIN_MODELS) :].T
    return dict(zip(NEXT_SCORE_MODELS, next_scores, strict=True)), dict(zip(WIN_MODELS, wins, strict=True))


def sample(snaps: pl.DataFrame) -> pl.DataFrame:
    """Enough to show how a model fits its own training snaps. The back-test scores every snap."""
    return snaps.gather_every(1 + snaps.height // REPORTED_SNAPS)


def next_score_scores(snaps: pl.DataFrame, p: np.ndarray) -> dict[str, float]:
    """Calibration error is averaged over the outcomes, by how often each occurs."""
    labels = outcome_index(snaps["next_score"].to_numpy())
    errors = [calibration_error(p[:, k], labels == k) * np.mean(labels == k) for k in range(len(POINTS))]
    loss = -np.log(p[np.arange(len(p)), labels].clip(1e-6)).mean(dtype=float)
    means = {"forecast": float(np.mean(p @ POINTS)), "observed": float(POINTS[labels].mean(dtype=float))}
    return {"plays": len(p), "log_loss": float(loss), "calibration_error": float(sum(errors)), **means}


def next_score_report(snaps: pl.DataFrame, p: np.ndarray) -> Report:
    happened = snaps["next_score"].to_numpy() == POINTS[:, None]
    panels = {name: (p[:, k], happened[k]) for k, name in enumerate(charts.OUTCOMES)}
    plots = {
        "expected_points": charts.points_by_field_position(snaps, p),
        "next_score_by_down": charts.next_score_by_down(snaps, p),
        "calibration_by_outcome": charts.calibration_panels("Next-score calibration", panels),
    }
    return Report(next_score_scores(snaps, p), plots)


def fit_report(snaps: pl.DataFrame, model: Model) -> Report:
    """A next-score model on its own training snaps, where calibration would say little."""
    snaps = sample(snaps)
    p = model.predict(snaps)
    return Report(next_score_scores(snaps, p), {"expected_points": charts.points_by_field_position(snaps, p)})


def win_scores(snaps: pl.DataFrame, p: np.ndarray) -> dict[str, float]:
    """Calibration error is averaged over the quarters, by the wins in each."""
    quarters = _by_quarter(snaps, p).values()
    error = np.average(
        [calibration_error(*pair) for pair in quarters], weights=[won.sum() + 1e-9 for _, won in quarters]
    )
    won = snaps["offense_won"].to_numpy()
    means = {"forecast": float(p.mean()), "observed": float(won.mean())}
    return {"plays": len(p), "log_loss": log_loss(p, won), "calibration_error": float(error), **means}


def win_report(snaps: pl.DataFrame, p: np.ndarray, endings: bool = True) -> Report:
    """A `sample` has too few `endings` to draw."""
    won = snaps["offense_won"].to_numpy()
    ends = {f"Close, {name}": (p[rows], won[rows]) for name, rows in _ends(snaps, CLOSE).items() if endings}
    panels = charts.calibration_panels("Win-probability calibration", _by_quarter(snaps, p) | ends)
    return Report(win_scores(snaps, p), {"calibration_by_quarter": panels})


def champions_report(plays: pl.DataFrame, models: PlayModels) -> Report:
    snaps, kicking = sample(snaps_of(plays)), models.kicking
    wins = win_report(snaps, models.win_probability(States.of(snaps)), endings=False)
    metrics = {f"win_{name}": value for name, value in wins.metrics.items()} | {"try_points": kicking.try_points}
    plots = {**wins.plots, "field_goals": charts.field_goal_curve(plays, kicking)}
    return fit_report(snaps, models.next_score) | Report(metrics, plots)


def _by_quarter(snaps: pl.DataFrame, p: np.ndarray) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    period, won = snaps["period"].to_numpy(), snaps["offense_won"].to_numpy()
    return {f"Quarter {number}": (p[period == number], won[period == number]) for number in np.unique(period)}


def _ends(snaps: pl.DataFrame, condition: pl.Expr | bool) -> dict[str, np.ndarray]:
    """Which snaps are in each of the ENDS that has any."""
    marked = snaps.select(((c("seconds") <= seconds) & condition).alias(name) for name, seconds in ENDS.items())
    return {rows.name: rows.to_numpy() for rows in marked if rows.any()}


def testable(games: pl.DataFrame) -> pl.DataFrame:
    """FBS games of the latest seasons that have enough of them, or none if that leaves only one season."""
    games = games.filter("between_fbs").filter(pl.len().over("season") >= FEWEST_GAMES)
    return games.filter(c("season").rank("dense", descending=True) <= MOST_SEASONS, c("season").n_unique() > 1)


def validate(
    plays: pl.DataFrame, tracker: Tracker, in_game: InGameSettings, gam: GamSettings
) -> dict[str, pl.DataFrame]:
    """Each snap's held-out forecasts, each model's scores, and expected points in each of the BANDS."""
    years, params = plays["season"].unique().sort(), {"in_game": in_game, "gam": gam}
    folds = {str(year): Fold(c("season") != year, (c("season") == year) & SNAP) for year in years}

    def report(rows: pl.DataFrame, forecasts: np.ndarray) -> Report:
        next_scores, wins = _by_model(forecasts)
        metrics = {f"next_score_{name}": next_score_scores(rows, p)["log_loss"] for name, p in next_scores.items()}
        return Report(metrics | {f"win_{name}": log_loss(p, rows["offense_won"]) for name, p in wins.items()})

    def train(rows: pl.DataFrame) -> Contenders:
        return Contenders.fit(rows, in_game, gam)

    snaps, forecasts = cross_validate(
        tracker, "play models", LEAGUE, plays, train, folds, params=params, label="next_score", report=report
    )
    next_scores, wins = _by_model(forecasts)
    board = []
    for target, models, scores, full_report, late in (
        ("next score", next_scores, next_score_scores, next_score_report, True),
        ("win probability", wins, win_scores, win_report, CLOSE),
    ):
        for model, p in models.items():
            tracker.log(f"backtest {target} {model}", LEAGUE, full_report(snaps, p), snaps, params=params)
            for stretch, rows in ({"whole game": np.full(len(p), True)} | _ends(snaps, late)).items():
                board.append(
                    {"target": target, "model": model, "stretch": stretch, **scores(snaps.filter(rows), p[rows])}
                )
    keys, columns = ("league", "game_id", "game_row_number"), [f"p_{name}" for name in NEXT_SCORES.values()]
    return {
        "next_score_backtest": pl.concat(
            snaps.select(*keys, "next_score", model=pl.lit(model)).hstack(
                pl.DataFrame(p.astype(np.float32), columns, orient="row")
            )
            for model, p in next_scores.items()
        ),
        "win_probability_backtest": pl.concat(
            snaps.select(*keys, "offense_won", model=pl.lit(model), p_offense_wins=p) for model, p in wins.items()
        ),
        "play_scoreboard": pl.DataFrame(board),
        "field_position": pl.concat(
            _by_band(snaps.with_columns(ep=p @ POINTS)).with_columns(model=pl.lit(model))
            for model, p in next_scores.items()
        ),
    }


def _by_band(valued: pl.DataFrame) -> pl.DataFrame:
    return pl.concat(
        valued.filter(c("yards_to_goal").is_between(*ends)).select(
            yards_to_goal=pl.lit(band), plays=pl.len(), observed=c("next_score").mean(), expected=c("ep").mean()
        )
        for band, ends in BANDS.items()
    )
