"""Any sport's forecast for pairings as users give them."""

from typing import Any

import polars as pl

from shared.data.columns import with_defaults
from shared.data.names import Names
from shared.errors import PressboxError
from shared.evaluation.lines import with_team_ids
from shared.publishing.editions import Edition
from shared.ratings.pricing import PUBLISHED, at_scheduled_venue
from shared.sport import League, Sport

c = pl.col
OPTIONAL = {"date": pl.Date, "neutral": pl.Boolean, "surface": pl.String, "best_of": pl.Int64, "event": pl.String}
SIDE_COLUMNS = (("home_id", "away_id"), ("a_id", "b_id"), ("home", "away"), ("home_team", "away_team"), ("a", "b"))


def league_names(edition: Edition, league: League) -> Names:
    return edition.names(league.competitor.lower(), partial=league.part_names)


def price_pairings(sport: Sport, edition: Edition, names: Names, rows: pl.DataFrame) -> pl.DataFrame:
    """Price rows of `home` and `away`, as names or ids, with any of the OPTIONAL columns.

    Adds `a_id`, `b_id`, `b_at_home` and the columns of a price, and fills in the rest. Names become the usual ones.
    """
    if not sport.has("pricing"):
        raise PressboxError(f"{sport.title} cannot price games.")
    rows = with_team_ids(rows, names, strict=True).with_columns(a_id="home_id", b_id="away_id")
    asked = with_defaults(rows, OPTIONAL).select("a_id", "b_id", *OPTIONAL)
    asked = asked.cast(pl.Schema(OPTIONAL)).with_columns(c("surface").str.to_lowercase())
    distinct = asked.unique(maintain_order=True)
    priced = at_scheduled_venue(edition, distinct, lambda placed: sport.module("pricing").price(edition, placed))
    found = asked.join(distinct.with_row_index("place"), on=asked.columns, nulls_equal=True, maintain_order="left")
    priced = priced[found["place"]]
    return rows.with_columns(
        *priced.select(*OPTIONAL, "b_at_home", *(name for name in PUBLISHED if name in priced)),
        home=c("a_id").replace(names.shown),
        away=c("b_id").replace(names.shown),
    )


def as_pairings(frame: Any) -> pl.DataFrame:
    """A caller's frame, Polars or not, with its two sides as text in `home` and `away`, and any `date` as dates."""
    try:
        rows = pl.DataFrame(frame)
        if "date" in rows:
            rows = rows.with_columns(
                c("date").str.to_date("%Y-%m-%d") if rows["date"].dtype == pl.String else c("date").cast(pl.Date)
            )
    except (TypeError, pl.exceptions.PolarsError) as error:
        raise PressboxError(f"This is not a frame with dates as YYYY-MM-DD: {str(error).splitlines()[0]}") from error
    if not (sides := next((pair for pair in SIDE_COLUMNS if set(pair) <= set(rows.columns)), None)):
        raise PressboxError(f"The frame needs the columns {', or '.join(map(' and '.join, SIDE_COLUMNS))}.")
    if rows[sides[0]].has_nulls() or rows[sides[1]].has_nulls():
        raise PressboxError(f"{' and '.join(sides)} must be filled in every row.")
    return rows.with_columns(home=c(sides[0]).cast(pl.String), away=c(sides[1]).cast(pl.String))


def as_predictions(priced: pl.DataFrame) -> pl.DataFrame:
    """`price_pairings` under the names that `predictions` has, with the caller's other columns last."""
    named = {"home": "home_team", "away": "away_team", "a_id": "home_id", "b_id": "away_id"}
    own = {new: c(old) for old, new in (named | PUBLISHED).items() if old in priced}
    own["away_team_prob_win"] = 1 - c("p_a") - (c("p_draw") if "p_draw" in priced else 0)
    if "total" in priced:
        own |= {"home_points": (c("total") + c("margin")) / 2, "away_points": (c("total") - c("margin")) / 2}
    unused = [name for name in OPTIONAL if priced.height and not priced[name].count()]
    return priced.select(**own).hstack(priced.drop(*own, *named, *PUBLISHED, *unused, "b_at_home", strict=False))
