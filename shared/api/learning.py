"""Back-tested models, ours and yours."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Any

from shared.api import Answer, Day, HomePath, as_day, lookup
from shared.api.lookups import stored
from shared.errors import PressboxError
from shared.home import Home
from shared.sport import Sport, find_league, find_sport

if TYPE_CHECKING:
    import polars as pl


@lookup
def features(league: str, *, home: HomePath = None, as_of: Day = None) -> Answer:
    """Each finished game's `season`, `date`, `event_id`, `a_id`, `b_id` and `a_won`, then numbers known before it."""
    import polars as pl

    from shared.evaluation.walk_forward import GAME_COLUMNS

    place, c = Home.at(home), pl.col
    sport, found = find_league(league, place)
    if not sport.has("learning"):
        raise PressboxError(f"{sport.title} declares no features to learn from.")
    rows = stored(place, sport, "features", found.name)
    if rows is None:
        raise PressboxError(f"{place.root} has no {found.name} features. Build them with `pressbox run {sport.name}`.")
    if "a_won" not in rows:
        rows = rows.with_columns(a_id="home_id", b_id="away_id", a_won=c("home_score") > c("away_score"))
    if "event_id" not in rows:
        rows = rows.with_columns(event_id=pl.lit(None, pl.String))
    rows = rows.filter(c("a_won").is_not_null(), c("date") < as_day(as_of) if as_of else True)
    # A warehouse that an earlier version built may lack some.
    known = pl.selectors.by_name(sport.module("learning").FEATURES, require_all=False).cast(pl.Float64)
    return Answer(rows.select(*GAME_COLUMNS, known).sort("date", "a_id", "b_id", maintain_order=True))


@lookup
def evaluate(
    league: str,
    model_or_forecasts: Any,
    *,
    rows: "pl.DataFrame | None" = None,
    name: str = "yours",
    first: int | None = None,
    last: int | None = None,
    home: HomePath = None,
    as_of: Day = None,
) -> Answer:
    """Score a scikit-learn classifier, or a frame or file of forecasts, beside the champion and the market.

    A classifier is fitted afresh for each held-out season, or each from `first` to `last`, on the earlier ones of
    `rows`: by default `features(league)`. Forecasts have `date`, `home`, `away` and `p_a`. It logs an MLflow run.
    """
    import polars as pl

    from shared.evaluation import challenge
    from shared.evaluation.pairings import league_names
    from shared.evaluation.tracking import Tracker
    from shared.publishing.backtests import held_out
    from shared.publishing.editions import last_edition

    place, c, entry = Home.at(home), pl.col, model_or_forecasts
    sport, found = find_league(league, place)
    if name in challenge.RIVALS:
        raise PressboxError(f"Choose another name than {name}, which is in the table already.")
    backtest, market = _backtest(place, sport, found.name, first, last)
    champion = backtest.filter(c("date") < as_day(as_of) if as_of else True, model="champion")
    if hasattr(entry, "fit"):
        champion = champion if first or last else held_out(sport, champion)
        rows = features(league, home=home) if rows is None else rows
        forecasts, params = challenge.walked_forward(entry, rows, champion), {"estimator": str(entry)[:500]}
    else:
        forecasts, params = challenge.as_forecasts(entry, found.name), {}
    edition = last_edition(place, found.name)
    games, unmatched = challenge.matched(forecasts, champion, league_names(edition, found) if edition else None)
    board, report = challenge.judged(name, games, unmatched, market)
    run = Tracker(place, sport).log(f"evaluate {name}", found.name, report, games, params=params)
    if warning := board["warning"].drop_nulls().first():
        logging.getLogger("pressbox").warning("%s", warning)
    return Answer(board, note=f"MLflow run {run.id}")


@lookup
def compare(
    sport: str,
    *,
    first: int | None = None,
    last: int | None = None,
    forecasts: str | Path | None = None,
    home: HomePath = None,
) -> Answer:
    """Back-tested models beside the champion and the market. By default, on the held-out seasons.

    With a file of `forecasts`, it is `evaluate` for each league that the file names.
    """
    import polars as pl

    from shared.publishing.reports import stored_scoreboard

    place = Home.at(home)
    found = find_sport(sport, place)
    if forecasts:
        from shared.evaluation.challenge import leagues_in

        leagues = leagues_in(Path(forecasts), [league.name for league in found.leagues])
        answers = [evaluate.answer(league, forecasts, first=first, last=last, home=home) for league in leagues]
        return Answer(pl.concat(answer.table for answer in answers), note="\n".join(answer.note for answer in answers))
    caveats = "\n".join(league.caveat for league in found.leagues if league.caveat and not place.simulated)
    if not (first or last):
        return Answer(stored_scoreboard(place, found), note=caveats)
    from shared.evaluation.scoreboard import scoreboard

    return Answer(scoreboard(*_backtest(place, found, None, first, last)), note=caveats)


def _backtest(
    home: Home, sport: Sport, league: str | None, first: int | None, last: int | None
) -> tuple["pl.DataFrame", "pl.DataFrame"]:
    """The stored back-test in those seasons, and the market."""
    from shared.data.tables import Market

    forecasts, market = (stored(home, sport, table, league) for table in ("backtest", "market"))
    if forecasts is None:
        raise PressboxError(f"{home.root} has no {sport.name} back-test. Run `pressbox backtest {sport.name}`.")
    if (forecasts := forecasts.filter(forecasts["season"].is_between(first or 0, last or 9999))).is_empty():
        raise PressboxError(f"The {sport.name} back-test has no games in those seasons.")
    return forecasts, Market.create_empty() if market is None else market
