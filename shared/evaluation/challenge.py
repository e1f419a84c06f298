"""Someone's own model or forecasts, scored beside the champion and the market on the same games."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from scipy.special import expit, logit

from shared.data import plain
from shared.data.layouts import Layout
from shared.data.names import Names
from shared.data.reading import read
from shared.data.refusals import place, refuse
from shared.errors import PressboxError
from shared.evaluation.pairings import as_pairings
from shared.evaluation.quick_plots import calibration_chart
from shared.evaluation.scoreboard import GAME, scoreboard, with_market
from shared.evaluation.tracking import Report, train_repeatably
from shared.evaluation.walk_forward import GAME_COLUMNS
from shared.ratings.logistic import fit_logistic

c = pl.col
RIVALS = ("champion", "market", "blend")
CHANCE = ("home_team_prob_win", "home_win_prob", "p_home", "probability", "prob", "p")
FORECASTS = Layout(
    "forecasts",
    {"date": pl.Date, "home": pl.String, "away": pl.String, "p_a": pl.Float64},
    optional={"league": pl.String, "event_id": pl.String},
    aliases={"p_a": CHANCE}
    | {side: (*plain.ODDS.aliases[side], f"{side}_id", f"{own}_id") for side, own in (("home", "a"), ("away", "b"))},
    filled=("date", "home", "away", "p_a"),
)
EVENT_DAYS = 16
"""A match in a tournament is dated by the latest day on which it could have been played."""
BLEND_REFITS = 20
PLAUSIBLE_GAIN = {"market": 0.0, "champion": 0.025}
"""In log loss. The market's own lead over a champion is less than this."""
FEWEST_TO_SUSPECT = 30
"""Games. Fewer give no standard error to trust."""


def walked_forward(model: Any, rows: pl.DataFrame, games: pl.DataFrame) -> pl.DataFrame:
    """Forecasts of `games`, each season's by a copy of `model` fitted on earlier `rows`. Nulls become their median."""
    from sklearn.base import clone

    if not hasattr(model, "predict_proba"):
        raise PressboxError(f"{type(model).__name__} gives no probabilities: it needs predict_proba.")
    if lacking := [name for name in GAME_COLUMNS if name not in rows]:
        raise PressboxError(f"rows lacks {', '.join(lacking)}. Keep the first six columns of `features`.")
    tested = rows.join(games, on=["date", "event_id", "a_id", "b_id"], how="semi", nulls_equal=True)
    found = []
    for (season,), test in tested.sort("season", maintain_order=True).group_by("season", maintain_order=True):
        train = rows.filter(c("season") < season)
        if train["a_won"].n_unique() < 2:
            continue
        numbers = train.drop(GAME_COLUMNS).select(pl.selectors.float())
        filled = [c(column.name).fill_nan(None).fill_null(column.drop_nans().median() or 0.0) for column in numbers]
        x, x_test = (part.with_columns(filled).drop(GAME_COLUMNS) for part in (train, test))
        fitted = train_repeatably(partial(clone(model).fit, y=train["a_won"].to_numpy()), x)
        p_a = pl.Series(fitted.predict_proba(x_test)[:, 1], dtype=pl.Float64)
        found.append(test.select("date", "event_id", home="a_id", away="b_id", p_a=p_a))
    if not found:
        raise PressboxError("No back-tested season has an earlier one among these rows to learn from.")
    return as_forecasts(pl.concat(found), "")


def leagues_in(path: Path, leagues: list[str]) -> list[str]:
    rows = read(path, FORECASTS).with_columns(c("league").str.to_lowercase())
    if len(leagues) == 1:
        rows = rows.with_columns(c("league").fill_null(leagues[0].lower()))
    known = c("league").is_in([name.lower() for name in leagues]).fill_null(False)
    refuse(rows, ~known, f"it needs a league, one of {', '.join(leagues)}.")
    return rows["league"].unique(maintain_order=True).to_list() or leagues[:1]


def as_forecasts(given: Any, league: str) -> pl.DataFrame:
    """From a file or a frame: `file`, `row`, `date`, `event_id`, `home`, `away` and `p_a`."""
    if isinstance(given, str | Path):
        rows = read(Path(given), FORECASTS).filter((c("league").str.to_lowercase() == league.lower()).fill_null(True))
    else:
        rows = as_pairings(given)
        chance = next((name for name in ("p_a", *CHANCE) if name in rows), None)
        if chance is None or "date" not in rows:
            raise PressboxError("Forecasts need `date`, and `p_a` or `home_team_prob_win`: the first side's chance.")
        rows = rows.with_columns(
            file=pl.lit("the forecasts"),
            row=pl.int_range(pl.len()),
            p_a=c(chance).cast(pl.Float64, strict=False),
            event_id=(c("event_id") if "event_id" in rows else pl.lit(None)).cast(pl.String),
        )
    refuse(rows, ~c("p_a").is_between(0, 1).fill_null(False), "the chance must be from 0 to 1, not {}.", c("p_a"))
    return rows.select("file", "row", "date", "event_id", "home", "away", "p_a")


def matched(forecasts: pl.DataFrame, champion: pl.DataFrame, names: Names | None) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The champion's games that were forecast, with that as `p_yours`, and the forecasts that match none."""
    champion = champion.unique(GAME, keep="none", maintain_order=True).with_row_index("game")
    known = {*champion["a_id"], *champion["b_id"]}
    ids = {
        name: name if name in known else names and names.get(name) for name in {*forecasts["home"], *forecasts["away"]}
    }
    own = forecasts.select("file", "row", day="date", event="event_id", p_yours="p_a").with_columns(
        forecasts[side].replace_strict(ids, return_dtype=pl.String).alias(name)
        for side, name in (("home", "a_id"), ("away", "b_id"))
    )
    turned = own.with_columns(a_id="b_id", b_id="a_id", p_yours=1 - c("p_yours"))
    if "p_draw" in champion:  # one side's chance does not give the other's
        turned = turned.clear()
    days_off = (c("day") - c("date")).dt.total_days().abs()
    near = days_off <= pl.when(c("event_id").is_null()).then(1).otherwise(EVENT_DAYS)
    found = (
        pl.concat([own, turned])
        .join(champion, on=["a_id", "b_id"])
        .filter(pl.coalesce(c("event") == c("event_id"), near))
    )
    found = found.sort(days_off, "row", "game").unique("row", keep="first", maintain_order=True)
    refuse(found, ~pl.struct("game", "day").is_first_distinct(), "this game is forecast twice.")
    found = found.unique("game", keep="first").sort("date", "game")
    if found.is_empty():
        span = f"from {champion['date'].min()!s} to {champion['date'].max()!s}"
        raise PressboxError(f"No forecast matches a back-tested game, which run {span}. Check the dates and names.")
    unmatched = forecasts.join(found, on="row", how="anti", maintain_order="left")
    return found.select(*GAME, "season", "a_won", "p_a", "p_yours"), unmatched


def judged(
    name: str, games: pl.DataFrame, unmatched: pl.DataFrame, market: pl.DataFrame
) -> tuple[pl.DataFrame, Report]:
    """The scoreboard, with `unmatched` and `warning` on the first row, and all that MLflow is to keep."""
    chances = {name: games["p_yours"], "blend": pl.Series(_blend(games)), "champion": games["p_a"]}
    board = scoreboard(
        pl.concat(games.with_columns(model=pl.lit(model), p_a=p) for model, p in chances.items()), market
    )
    board = board.sort(c("model") != name, maintain_order=True)
    own = board.row(0, named=True)
    warnings: list[str] = []
    for rival, plausible in PLAUSIBLE_GAIN.items():
        gap, error = own[f"gap_to_{rival}"], own[f"gap_to_{rival}_se"]
        compared = own["priced_games" if rival == "market" else "games"] or 0
        if compared >= FEWEST_TO_SUSPECT and -gap > plausible + 2 * error and not warnings:
            warnings.append(
                f"Beating the {rival} by {-gap:.4f} ± {error:.4f} is too good to be free of leakage: "
                "look for an input that was not known before the game."
            )
    if unmatched.height:
        first = unmatched.row(0, named=True)
        example = f"{place(first)} ({first['date']}, {first['home']!r} v {first['away']!r})"
        warnings.append(
            f"{unmatched.height:,} forecasts match no back-tested game, such as {example}. MLflow lists them."
        )
    yours = pl.when(c("model") == name)
    board = board.with_columns(
        unmatched=yours.then(pl.lit(unmatched.height, pl.Int64)),
        warning=yours.then(pl.lit(" ".join(warnings) or None, pl.String)),
    )
    curves = {model: (chances[model], games["a_won"]) for model in (name, "champion")}
    if (priced := with_market(games, market).drop_nulls("p_market")).height:
        curves["market"] = priced["p_market"], priced["a_won"]
    own |= {"unmatched": unmatched.height, "blend_gap_to_champion": board.filter(model="blend")["gap_to_champion"][0]}
    metrics = {key: value for key, value in own.items() if isinstance(value, int | float)}
    plots = {"calibration": calibration_chart("Calibration", curves)}
    return board, Report(metrics, plots, {"scoreboard": board, "unmatched": unmatched})


def _blend(games: pl.DataFrame) -> np.ndarray:
    """The two forecasts' log-odds, weighted as earlier days' games suggest. It starts as the champion."""
    x = logit(games.select("p_a", "p_yours").to_numpy().clip(1e-4, 1 - 1e-4))
    won, days = games["a_won"].to_numpy(), games["date"].to_numpy()
    blended = np.empty(len(x))
    for start in np.unique(np.searchsorted(days, days[:: -(-len(days) // BLEND_REFITS)])):
        # The champion's weight, and how much of it goes to the other: the two are too alike to be weighed apart.
        terms = np.c_[x[:, 0], x[:, 1] - x[:, 0]]
        blended[start:] = expit(terms[start:] @ fit_logistic(terms[:start], won[:start], [1, 0], [400, 10]))
    return blended
