"""What one league's matches say of each player."""

from datetime import timedelta

import polars as pl

from tennis_assets.matches.rounds import MAIN_TOUR
from tennis_assets.sides import appearances

c = pl.col

YEAR = 365.25
CURRENT_RANK = timedelta(days=14)  # a Grand Slam's ranks are this old by its end
FAME_DAYS = 1000


def roster(matches: pl.DataFrame, earlier: pl.DataFrame | None = None) -> pl.DataFrame:
    """Everyone in order of first appearance, going on from the roster of `earlier` matches."""
    described = matches.with_columns(on_tour=MAIN_TOUR, played=c("finish") != "walkover")
    keep = ["date", "known_on", "source", "played", "on_tour"]
    rows = appearances(described, "id", "name", "country", "height", "age", "rank", keep=keep).select(
        *("id", "name", "country", "height", "rank"),
        full_name=pl.when(c("source") != "tennis_data").then("name"),
        usual_name=pl.when(~c("source").is_in(["tennis_data", "espn"])).then("name"),
        ranked_on=pl.when(c("rank").is_not_null()).then("date"),
        born=(c("date").cast(pl.Int32) - YEAR * c("age")).cast(pl.Int32).cast(pl.Date),
        fame=(c("won") & c("on_tour")) * _growth(c("known_on")),
        matches_played=c("played").cast(pl.Int32),
        tour_matches=c("on_tour").cast(pl.Int32),
        last_match="known_on",
    )
    return (
        (rows if earlier is None else pl.concat([earlier, rows]))
        .group_by("id", maintain_order=True)
        .agg(
            c("name", "country", "height", "rank", "full_name", "usual_name", "ranked_on").last(ignore_nulls=True),
            c("born").first(ignore_nulls=True),
            c("fame", "matches_played", "tour_matches").sum(),
            c("last_match").max(),
        )
    )


def profiles(players: pl.DataFrame) -> pl.DataFrame:
    """A roster as it is shown, with each player's best name, current official rank and fame today."""
    newest = c("last_match").max()
    initial_first = c("name").cast(pl.String).str.replace(r"^(.+?)\s+([^\s.]{1,4})\..*$", "$2. $1")
    # Events of different weeks list different rankings. Of two players with one rank, only the later can still hold it.
    latest = c("ranked_on") == c("ranked_on").max().over("rank")
    holds = c("latest") & (c("latest").sum().over("rank") == 1) & (c("ranked_on") >= newest - CURRENT_RANK)
    return (
        players.with_columns(latest=latest)
        .with_columns(
            name=pl.coalesce(c("usual_name", "full_name").cast(pl.String), initial_first),
            official_rank=pl.when(holds).then("rank"),
            fame=(c("fame") / _growth(newest)).round(2),
        )
        .drop("rank", "latest")
    )


def _growth(day: pl.Expr) -> pl.Expr:
    """A later win counts for more, which unlike a fading one needs no revising as time passes."""
    return (day.cast(pl.Int32) / FAME_DAYS).exp()
