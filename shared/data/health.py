"""Each league's edition date, and whether its data is fit to publish."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import date, timedelta

import polars as pl

from shared.data.tables import EditionDates, Findings
from shared.errors import PressboxError
from shared.sport import League

RECENT = timedelta(days=365)
MOST_LOST_SHARE = 0.10
FEW_ROWS = 10
Finding = tuple[str, bool, str]
"""The check's name, whether it blocks the edition, and what it found."""


def edition_dates(outcomes: pl.DataFrame, as_of: date | None) -> pl.DataFrame:
    """A row for each league with a result before `as_of`, which by default is the day after its newest."""
    known = outcomes if as_of is None else outcomes.filter(pl.col("date") < as_of)
    if known.is_empty():
        first = (
            f"before {as_of}: the first is dated {outcomes['date'].min()!s}" if outcomes.height else "in these files"
        )
        raise PressboxError(f"There is nothing to rank, as there are no results {first}.")
    newest = known.group_by("league").agg(data_through=pl.col("date").max()).sort("league")
    dated = newest.with_columns(as_of=pl.col("data_through") + timedelta(days=1) if as_of is None else as_of)
    return dated.select(EditionDates.column_names())


def known_at(games: pl.DataFrame, dates: pl.DataFrame, results: list[str] | None = None) -> pl.DataFrame:
    """Cut at each league's edition date. Later rows are dropped or, given `results`, kept with those columns null."""
    dated = games.join(dates.select("league", "as_of"), on="league", maintain_order="left")
    past = pl.col("date") < pl.col("as_of")
    cut = dated.filter(past) if results is None else dated.with_columns(pl.when(past).then(pl.col(results)).name.keep())
    return cut.drop("as_of")


def examine(
    league: League, as_of: date, outcomes: pl.DataFrame, set_aside: pl.DataFrame, *, from_feeds: bool
) -> Iterator[Finding]:
    """The checks that apply to any sport, on the last year of results before `as_of`."""
    known = outcomes.filter(pl.col("date") < as_of, league=league.name)
    if known.is_empty():
        if from_feeds and league.season and league.name not in outcomes["league"]:  # a folder may hold just one league
            yield "empty feed", True, "The feed has no results at all."
        return
    newest: date = known["date"].max()  # type: ignore[assignment]
    recent = known.filter(pl.col("date") > newest - RECENT)
    lost = set_aside.filter(
        "loses_result", pl.col("date").is_between(newest - RECENT, as_of, closed="left"), league=league.name
    )
    if from_feeds and _days_in_season(league, newest, as_of) > league.quiet_days:
        yield "stale feed", True, f"The newest result is from {newest}, though games are played at this time."
    if lost.height:
        broken = lost.height > max(FEW_ROWS, MOST_LOST_SHARE * (recent.height + lost.height))
        reason = lost["reason"].mode().sort()[0]
        yield "rows set aside", broken, f"{lost.height:,} of the last year's results are set aside ({reason})."
    for games in (recent, recent.sort("date").tail(300)):
        hosted = games.filter("a_at_home")["a_won"]
        # Three standard errors under one half, where every league's home sides win more than half.
        if hosted.sum() < (len(hosted) - 3 * len(hosted) ** 0.5) / 2:
            yield (
                "home and away swapped",
                True,
                f"Home sides won only {hosted.sum():,} of the last {len(hosted):,} games.",
            )
            return


def as_findings(found: Mapping[str, Iterable[Finding]]) -> pl.DataFrame:
    """The `Findings` table, from each league's."""
    rows = [(league, *finding) for league, own in found.items() for finding in own]
    return pl.DataFrame(rows, Findings.create_empty().schema, orient="row")


def _days_in_season(league: League, after: date, before: date) -> int:
    if league.season is None:
        return 0
    first, last = league.season
    days = (f"{after + timedelta(days=ahead):%m-%d}" for ahead in range(1, min((before - after).days, 400)))
    return sum(first <= day <= last if first <= last else not last < day < first for day in days)
