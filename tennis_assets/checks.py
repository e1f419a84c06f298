"""Faults of tennis feeds that the general checks cannot see, in the last year of known matches."""

from collections.abc import Iterator
from datetime import date, timedelta

import numpy as np
import polars as pl

from shared.data.health import Finding
from shared.publishing.editions import UNFINISHED
from tennis_assets.matches.rounds import MAIN_TOUR
from tennis_assets.matches.timing import tour_clock
from tennis_assets.sides import appearances

c = pl.col

YEAR = timedelta(days=365)
LONGEST_PAUSE = 28  # days of the tour's calendar
FEWEST_LINKED = 0.995
LATEST_MATCHES, MOST_STRANGERS = 100, 0.5
UNDER_WAY = timedelta(days=7)
MOST_NAMED = 5
READ = ("source", "^event.*$", "level", "round", "stage", "day", "known_on", "winner_odds", "^(winner|loser)_id$")


def findings(matches: pl.DataFrame, unlinked_odds: pl.DataFrame, as_of: date) -> Iterator[Finding]:
    """A user's own league has no calendar."""
    matches = matches.select(READ)
    tour = matches.filter(MAIN_TOUR, c("source") != "plain")
    if tour.is_empty():
        return
    recent = tour.filter(c("known_on") > c("known_on").max() - YEAR)
    days = recent["day"].unique().sort()
    if len(days) > 1 and (pauses := np.diff(tour_clock(days))).max() > LONGEST_PAUSE:
        resumed = int(pauses.argmax()) + 1
        yield "missing weeks", False, f"There are no tour matches between {days[resumed - 1]} and {days[resumed]}."

    events = tour.group_by("event_id").agg(
        c("event", "round").last(), c("known_on").max(), over=(c("round") == "F").any()
    )
    if (running := events.filter(~c("over"), c("known_on") >= as_of - UNDER_WAY).sort("event", "event_id")).height:
        reached = ", ".join(f"{event} (to {round_})" for event, round_ in running.select("event", "round").rows())
        yield UNFINISHED, False, f"Later rounds are not in yet for {reached}."

    failed = unlinked_odds.filter(~c("counted"), c("date").is_between(as_of - YEAR, as_of, closed="left")).height
    if failed > (1 - FEWEST_LINKED) * (failed + recent["winner_odds"].count()):
        yield "unlinked odds", False, f"{failed:,} of the last year's odds rows match no result. See `unlinked_odds`."

    # If a new source's players were not recognised, their ratings start again and the ranking lists them twice.
    latest, newest = appearances(tour.tail(LATEST_MATCHES), "id"), tour["source"].last()
    older = tour.filter(c("source") != newest)["known_on"]
    if len(older) > LATEST_MATCHES and older.max() > as_of - YEAR:  # type: ignore[operator]
        own_ids = ~c("id").is_in(appearances(matches.filter(c("source") != newest), "id")["id"].implode())
        strangers = latest.select(own_ids.mean()).item()
        if strangers > MOST_STRANGERS:
            yield (
                "unknown players",
                True,
                f"{strangers:.0%} of the latest players in {newest!s} are in no other source.",
            )


def unforecast(fixtures: pl.DataFrame, draws: pl.DataFrame) -> Iterator[Finding]:
    """Fixtures and draws with a player whom the results do not know."""
    for check, rows, outcome in (
        ("fixtures without a forecast", fixtures, "These matches have no forecast."),
        ("draws without odds", draws, "These draws have no odds. Write `Qualifier` for a player without a rating."),
    ):
        faults = [
            f"{file}, row {row}: {why}" for file, row, why in rows.select("file", "row", "problem").drop_nulls().rows()
        ]
        if faults:
            more = [f"And {len(faults) - MOST_NAMED} more."] if len(faults) > MOST_NAMED else []
            yield check, False, " ".join([outcome, *faults[:MOST_NAMED], *more])
