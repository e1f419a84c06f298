"""Grades published forecasts, from the edition files alone."""

from datetime import datetime, timedelta

import dataframely as dy
import polars as pl

from shared.data.tables import Pairing
from shared.home import EASTERN, Home
from shared.publishing.editions import Edition, revisions
from shared.sport import Sport

PRICED_DAYS = 7
FIRST_GAME_HOUR = 11
"""Start times are not known, so a forecast counts as live only if it was out by this Eastern hour on the day."""


class Record(Pairing):
    kind = dy.String(description="`live` if it was published before the game, else `replayed`. Score them apart.")
    edition = dy.Date(description="The date of the edition that made the forecast.")
    revision = dy.Int32(description="That edition's revision.")
    a_name = dy.String(description="Side a's name.")
    b_name = dy.String(description="Side b's name.")
    p_a = dy.Float64(min=0, max=1, description="The published chance that side a wins.")
    a_won = dy.Bool(description="Whether side a won.")


def grade(home: Home, sport: Sport, outcomes: pl.DataFrame, *, scheduled: bool) -> pl.DataFrame:
    """For each game played, its last live forecast and its last replayed one.

    A sport without a schedule is graded on what each edition's state says of the next week's pairings.
    """
    graded = [Record.create_empty().with_columns(game=pl.lit(0, pl.UInt32))]
    for league in sport.leagues:
        games = outcomes.filter(league=league.name).with_row_index("game")
        for edition in revisions(home, league.name):
            later = games.filter(pl.col("date") >= edition.as_of)
            if later.height:
                forecasts = _published(edition, later) if scheduled else _priced(sport, edition, later)
                graded.append(_labelled(edition, forecasts).select(graded[0].columns).cast(graded[0].schema))
    # Of one date's replays the first counts, so that replaying with a better model cannot improve the record.
    precedence = pl.when(kind="live").then("revision").otherwise(-pl.col("revision"))
    ordered = pl.concat(graded).sort("edition", precedence)
    return ordered.unique(["league", "game", "kind"], keep="last").sort("league", "date", "game", "kind").drop("game")


def _published(edition: Edition, games: pl.DataFrame) -> pl.DataFrame:
    forecasts = edition.table("predictions")
    p_home = pl.col("home_team_prob_win")
    either_way = pl.concat(
        forecasts.select("date", a_id=f"{a}_id", b_id=f"{b}_id", a_name=f"{a}_team", b_name=f"{b}_team", p_a=p_a)
        for a, b, p_a in (("home", "away", p_home), ("away", "home", 1 - p_home))
    )
    return games.select("game", *Pairing.column_names(), "a_won").join(either_way, on=["date", "a_id", "b_id"])


def _priced(sport: Sport, edition: Edition, games: pl.DataFrame) -> pl.DataFrame:
    week = games.filter(pl.col("date") < edition.as_of + timedelta(days=PRICED_DAYS))
    p_a = sport.module("pricing").price(edition, week.drop("a_won"))["p_a"]
    listed = edition.table("spellings") if edition.has("spellings") else None
    names = {} if listed is None else dict(listed.select("id", "spelling").reverse().rows())
    names |= dict(edition.table("rankings").select("id", "name").rows())
    named = week.with_columns(p_a, a_name=pl.col("a_id").replace(names), b_name=pl.col("b_id").replace(names))
    return named.drop_nulls("p_a")


def _labelled(edition: Edition, forecasts: pl.DataFrame) -> pl.DataFrame:
    published = datetime.fromisoformat(edition.manifest["published_at"]).astimezone(EASTERN)
    first_live_day = published.date() + timedelta(days=published.hour >= FIRST_GAME_HOUR)
    live = (pl.col("date") >= first_live_day) & (not edition.manifest["replay"])
    kind = pl.when(live).then(pl.lit("live")).otherwise(pl.lit("replayed"))
    return forecasts.with_columns(kind=kind, edition=edition.as_of, revision=edition.revision)
