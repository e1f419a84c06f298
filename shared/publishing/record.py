"""Grades published forecasts, from the files of editions and daily forecasts alone."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, time, timedelta
from pathlib import Path

import dataframely as dy
import numpy as np
import polars as pl

from shared.data.columns import with_defaults
from shared.data.tables import Pairing
from shared.home import EASTERN, Home
from shared.memo import remembered
from shared.publishing.editions import SUNDAY, Edition, revisions
from shared.sport import Sport

c = pl.col
PRICED_DAYS = timedelta(days=7)
MOST_DAYS_AHEAD = 13
FIRST_GAME = time(11)
"""US Eastern. A game without a start time is taken to have begun then."""
FIRST_MATCH = timedelta(hours=-2)
"""Where not even the day is known, neither is the place: play in Auckland begins this long before the UTC day."""
OF_SOME_RESULTS = {"earliest_date": pl.Date, "drawn": False, "forfeit": False, "a_score": pl.Int32, "b_score": pl.Int32}
OF_SOME_FORECASTS = {"home_margin": pl.Float64, "total": pl.Float64, "draw_prob": 0.0}
START = {"start_time": pl.Datetime("us", "UTC")}


class Record(Pairing):
    kind = dy.String(description="`live` if it was published before the game, else `replayed`. Score them apart.")
    edition = dy.Date(description="The date of the edition or daily forecast.")
    revision = dy.Int32(description="Its revision.")
    a_name = dy.String(description="Side a's name.")
    b_name = dy.String(description="Side b's name.")
    p_a = dy.Float64(min=0, max=1, description="The published chance that side a wins.")
    a_won = dy.Bool(description="Whether side a won.")
    daily = dy.Bool(description="Whether it was a daily forecast, and not an edition.")
    published_at = dy.Datetime(time_zone="UTC", description="When it was published.")
    days_ahead = dy.Int32(description="Days from the forecast's date to the game's.")
    margin = dy.Float64(nullable=True, description="Side a's expected margin.")
    total = dy.Float64(nullable=True, description="The expected points of both sides.")
    a_score = dy.Int32(nullable=True, description="Side a's score.")
    b_score = dy.Int32(nullable=True, description="Side b's score.")
    p_draw = dy.Float64(min=0, max=1, description="The published chance of a draw, in leagues that have them.")
    drawn = dy.Bool(description="Whether it was a draw.")


def graded_forecasts(home: Home, sport: Sport, outcomes: pl.DataFrame, *, scheduled: bool) -> pl.DataFrame:
    """Every forecast of every game played, with `game` to tell those apart. Of one game's, the last counts most.

    A sport without a whole schedule is also graded on what each edition's state says of the next week's pairings.
    """
    graded = [Record.create_empty().with_columns(game=pl.lit(0, pl.UInt32))]
    priced = (not scheduled or "earliest_date" in outcomes) and sport.has("pricing")
    for league in sport.leagues:
        games = with_defaults(outcomes.filter(league=league.name), OF_SOME_RESULTS | START)
        games = games.filter(~c("forfeit")).with_row_index("game")
        editions = [*revisions(home, league.name), *revisions(home, league.name, daily=True)]
        games = games.with_columns(first_day=pl.coalesce("earliest_date", "date"))
        games = games.filter(c("first_day") >= min((edition.as_of for edition in editions), default=date.max))
        if games.height:
            parts = [*(_priced(sport, editions, games) if priced else ()), _published(editions, games)]
            labelled = _labelled(pl.concat(parts, how="diagonal_relaxed"), editions)
            graded.append(labelled.select(graded[0].columns).cast(graded[0].schema))
    # Of one date's replays the first counts, so that replaying with a better model cannot improve the record.
    live, seconds = c("kind") == "live", c("published_at").dt.epoch("s")
    order = pl.when(live).then(seconds), "edition", -seconds, pl.when(live).then("revision").otherwise(-c("revision"))
    return pl.concat(graded).sort(*order, maintain_order=True)


def last_forecasts(graded: pl.DataFrame) -> pl.DataFrame:
    """The `Record`: for each game, its last live forecast and its last replayed one."""
    return graded.unique(["league", "game", "kind"], keep="last").sort("league", "date", "game", "kind").drop("game")


def by_days_ahead(graded: pl.DataFrame) -> pl.DataFrame:
    near = graded.filter(c("days_ahead") <= MOST_DAYS_AHEAD)
    return near.unique(["league", "game", "kind", "days_ahead"], keep="last", maintain_order=True)


def _published(editions: Sequence[Edition], games: pl.DataFrame) -> pl.DataFrame:
    """All at once, as a year leaves hundreds. `source` is the place of a forecast's edition in the list."""
    tables = [edition.table("predictions") for edition in editions]
    source = pl.Series(np.repeat(np.arange(len(tables)), [table.height for table in tables]))
    forecasts = pl.concat(tables, how="diagonal_relaxed").with_columns(source=source)
    forecasts = with_defaults(forecasts, OF_SOME_FORECASTS | START)
    p_home, p_draw = c("home_team_prob_win"), c("draw_prob").fill_null(0)
    either_way = pl.concat(
        forecasts.select(
            "source", "total", listed_date="date", a_id=f"{a}_id", b_id=f"{b}_id", a_name=f"{a}_team",
            b_name=f"{b}_team", p_a=p_a, p_draw=p_draw, margin=sign * c("home_margin"), listed_start="start_time",
        )
        for a, b, p_a, sign in (("home", "away", p_home, 1), ("away", "home", (1 - p_home - p_draw).clip(0), -1))
    )  # fmt: skip
    # Where a result's day is unknown, a forecast for any day on which it could have been played is its own.
    days = games.with_columns(listed_date=pl.date_ranges("first_day", "date")).explode("listed_date")
    paired = days.join(either_way, on=["a_id", "b_id", "listed_date"], maintain_order="left_right")
    return paired.with_columns(start_time=pl.coalesce("start_time", "listed_start"))


def _priced(sport: Sport, editions: Sequence[Edition], games: pl.DataFrame) -> Iterator[pl.DataFrame]:
    for source, edition in enumerate(editions):
        if not edition.daily or edition.as_of.weekday() == SUNDAY:
            week = games.filter(c("first_day").is_between(edition.as_of, edition.as_of + PRICED_DAYS, "left"))
            if week.height:
                asked = week.drop("game", "a_won", "a_score", "b_score", "drawn").with_columns(neutral=~c("a_at_home"))
                prices = remembered(_price, sport, edition.folder, edition.daily, edition.manifest, asked)
                yield week.with_columns(*prices, source=source, p_draw=0.0).drop_nulls("p_a")


def _price(sport: Sport, folder: Path, daily: bool, _manifest: Mapping, games: pl.DataFrame) -> pl.DataFrame:
    names = (edition := Edition(folder, daily)).names().shown
    p_a = sport.module("pricing").price(edition, games)["p_a"]
    return games.select(p_a, a_name=c("a_id").replace(names), b_name=c("b_id").replace(names))


def _labelled(forecasts: pl.DataFrame, editions: Sequence[Edition]) -> pl.DataFrame:
    about = [(one.as_of, one.revision, one.daily, one.published_at, one.live) for one in editions]
    labels = pl.DataFrame(about, ["edition", "revision", "daily", "published_at", "live"], orient="row")
    began = pl.coalesce(
        "start_time",
        c("earliest_date").cast(pl.Datetime("us", "UTC")) + FIRST_MATCH,
        c("date").dt.combine(FIRST_GAME).dt.replace_time_zone(str(EASTERN)).dt.convert_time_zone("UTC"),
    )
    forecasts = forecasts.sort("source", maintain_order=True)
    return (
        forecasts.hstack(labels[forecasts["source"]])
        .filter(c("first_day") >= c("edition"))
        .with_columns(
            kind=pl.when("live", began > c("published_at")).then(pl.lit("live")).otherwise(pl.lit("replayed")),
            days_ahead=(c("date") - c("edition")).dt.total_days(),
        )
    )
