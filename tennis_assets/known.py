"""The cut: what was known before an edition's date."""

from datetime import date, timedelta
from functools import cache

import polars as pl

from shared.errors import PressboxError
from tennis_assets.clean import clean
from tennis_assets.matches.events import with_venues
from tennis_assets.matches.linking import link_sources
from tennis_assets.matches.rounds import QUALIFYING, STAGE, USUAL_FORMAT
from tennis_assets.names import current_names

c = pl.col

DRAWN_AHEAD = timedelta(days=3)
"""How long before play a draw is out."""
LISTED_AHEAD = timedelta(days=90)
LONGEST_DRAW = timedelta(days=21)
PAIR = pl.min_horizontal("a_id", "b_id").alias("one"), pl.max_horizontal("a_id", "b_id").alias("two")


def known_tables(
    raw_games: pl.DataFrame, fixtures: pl.DataFrame, draws: pl.DataFrame, as_of: date
) -> dict[str, pl.DataFrame]:
    """Sources are cut first and linked after, so that later rows cannot change who is who."""
    linked = link_sources(clean(raw_games, before=as_of)[0])
    names = cache(lambda: current_names(linked.matches))

    @cache
    def identify(name: str, listed_id: str | None = None) -> tuple[str | None, str | None]:
        """An id, or else why there is none. Only what a user wrote is ever guessed at."""
        if listed_id and (id_ := linked.ids.get(listed_id, listed_id)) in names().shown:
            return id_, None
        try:
            return names().exactly(name) if listed_id else names().find(name), None
        except PressboxError as error:
            return None, str(error)

    def identified(rows: pl.DataFrame, *columns: str) -> pl.DataFrame:
        found = [identify(*player) for player in rows.select(columns).rows()]
        return pl.DataFrame(found, {"id": pl.String, "problem": pl.String}, orient="row")

    coming = _determined(fixtures, as_of)
    a, b = (identified(coming, f"{side}_name", f"{side}_id") for side in "ab")
    itself = pl.when(a["id"] == b["id"]).then(pl.lit("Both sides are the same player."))
    coming = coming.with_columns(a_id=a["id"], b_id=b["id"], problem=pl.coalesce(a["problem"], b["problem"], itself))
    lines = draws.filter(c("current_on").is_between(as_of - LONGEST_DRAW, as_of + DRAWN_AHEAD))
    named = lines.filter(~c("bye"), ~c("unfilled"))
    named = named.select("file", "line").hstack(identified(named, "name"))
    return {
        "known_matches": linked.matches,
        "known_fixtures": _in_their_events(coming, linked.matches),
        "known_draws": lines.join(named, on=["file", "line"], how="left", maintain_order="left"),
    }


def _determined(fixtures: pl.DataFrame, as_of: date) -> pl.DataFrame:
    """Pairings from `as_of` on, but for those that a result of that day or later has brought about."""
    ahead = fixtures.filter(c("date") >= as_of).with_columns(stage=STAGE).with_row_index()
    players = ahead.unpivot(["a_name", "b_name"], index=["index", "event_id", "stage"])
    later_round = players.filter(c("stage") > c("stage").min().over("event_id", "value"))
    horizon = pl.when("decided").then(as_of + DRAWN_AHEAD).otherwise(as_of + LISTED_AHEAD)
    return ahead.join(later_round, on="index", how="anti", maintain_order="left").filter(c("date") < horizon)


def _in_their_events(fixtures: pl.DataFrame, matches: pl.DataFrame) -> pl.DataFrame:
    """With their conditions, and without those that have been played or that the user lists too."""
    if fixtures.is_empty():
        return fixtures
    fixtures = with_venues(fixtures, matches).with_columns(*PAIR, c("best_of").fill_null(USUAL_FORMAT))
    here = matches.join(fixtures, on="event_id", how="semi")
    played = here.filter(c("round") != "RR", c("source") != "plain").select(
        "event_id", QUALIFYING.alias("qualifying"), a_id="winner_id", b_id="loser_id"
    )
    own = c("source") == "plain"
    doubled = ~own & ((c("date") - c("date").filter(own).min().over("one", "two")).dt.total_days().abs() <= 2)
    qualified = here.filter(QUALIFYING).select(pl.format("{} {}", "event_id", "winner_id")).to_series().implode()
    return (
        fixtures.filter(~(doubled.fill_null(False) & c("problem").is_null()))
        .with_columns(qualifying=QUALIFYING)
        .join(played.with_columns(*PAIR), on=["event_id", "qualifying", "one", "two"], how="anti")
        .with_columns(
            pl.when(pl.format("{} {}", "event_id", f"{side}_id").is_in(qualified), ~QUALIFYING)
            .then(pl.lit("Q"))
            .alias(f"{side}_entry")
            for side in "ab"
        )
        .sort("date", "event", "start_time", "one", "two", "file", "row")
    )
