"""Each league's edition date, and whether its data is fit to publish."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import date, timedelta
from math import log

import polars as pl

from shared.data.merging import CORRECTED
from shared.data.refusals import place
from shared.data.sides import PLAYED, by_side
from shared.data.tables import EditionDates, Findings
from shared.data.typos import near_namesakes
from shared.errors import PressboxError
from shared.home import today
from shared.sport import League

c = pl.col
RECENT = timedelta(days=365)
MOST_LOST_SHARE = 0.10
FEW_ROWS, FEW_GAMES = 10, 2
LATEST_GAMES = 300
DECISIVE_LOG_ODDS = 9
OFF_SEASON = timedelta(days=30)
LONGEST_EVENT = timedelta(days=21)
"""A result whose day is unknown is dated at its event's end, which may be yet to come."""
SIDES_OF_A_GAME = ("home_id", "away_id", "home_team", "away_team")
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
    league: League,
    as_of: date,
    outcomes: pl.DataFrame,
    set_aside: pl.DataFrame,
    *,
    from_feeds: bool,
    games: pl.DataFrame | None = None,
    unexplained: pl.DataFrame | None = None,
) -> Iterator[Finding]:
    """The checks that apply to any sport. With `games`, which has each one's `file`, files are judged and named too."""
    if unexplained is not None and unexplained.height:
        yield (
            "unexplained rows",
            True,
            f"{place(unexplained.row(0, named=True))} and {unexplained.height - 1:,} more were neither used nor set "
            "aside. This is a fault in the sport's code: please report it, with the `unexplained_rows` table.",
        )
    results = outcomes.filter(league=league.name)
    if results.is_empty() and from_feeds and league.season:  # a folder may hold just one league
        yield "empty feed", True, "The feed has no results at all. Run again later, or put results in the inbox."
    traced = games is not None and {*SIDES_OF_A_GAME, "file", "row"} <= {*games.columns}
    if games is not None and traced:
        games = games.filter(league=league.name)
        files = games.select("date", "file", a_id="home_id", b_id="away_id").unique(["date", "a_id", "b_id"])
        results = results.join(files, on=["date", "a_id", "b_id"], how="left", maintain_order="left")
    known = results.filter(c("date") < as_of)
    if known.is_empty():
        return
    aside = set_aside.filter(c("league").is_null() | (c("league") == league.name), c("date") < as_of)
    yield from _in_the_future(results)
    yield from _silence(league, as_of, known, results.filter(c("date") >= as_of), from_feeds)
    yield from _set_aside(known, aside)
    yield from _swapped(known)
    if games is not None and traced and league.season is None:
        yield from _own_league(games.filter(c("date") < as_of))


def too_many_games(games: pl.DataFrame, most: int) -> Iterator[Finding]:
    """For a sport's own checks. `most` is more than any team plays in a season."""
    sides = by_side(games.select("season", "date", "file", "home_id", "away_id"))
    if (crowded := sides.filter(c("date").n_unique().over("season", "id") > most)).height:
        team = crowded.filter(c("season") == c("season").max()).filter(c("id") == c("id").min())
        yield (
            "too many games",
            True,
            f"Team {team['id'][0]} has {team.height} games in season {team['season'][0]}, which is over {most}. "
            f"Look for games listed twice, or under the wrong season, in {files_of(team)}.",
        )


def no_postseason(games: pl.DataFrame, postseason: pl.Expr, due: pl.Expr, as_of: date) -> Iterator[Finding]:
    """For a sport's own checks. `due` is the day by which a `season` has had a post-season result, or null."""
    played = games.filter(PLAYED, c("date") < as_of)
    newest = c("season").max()
    # Someone who keeps regular seasons alone is told so only until the next one begins.
    usually = (postseason & (c("season") == newest - 2)).any()
    lacking = played.filter(
        c("season") >= newest - usually.cast(pl.Int32), due < as_of, ~postseason.any().over("season")
    )
    for (season,), own in lacking.group_by("season", maintain_order=True):
        detail = f"Season {season} is over, but has no post-season results in {files_of(own)}. Add them."
        yield "no post-season", False, detail


def files_of(rows: pl.DataFrame) -> str:
    """The files that most of these rows come from, for a message."""
    counts = rows["file"].drop_nulls().value_counts() if "file" in rows else pl.DataFrame()
    if counts.is_empty():
        return "the results files"
    return " and ".join(counts.sort("count", "file", descending=[True, False])["file"][:2])


def as_findings(found: Mapping[str, Iterable[Finding]]) -> pl.DataFrame:
    """The `Findings` table, from each league's."""
    rows = [(league, *finding) for league, own in found.items() for finding in own]
    return pl.DataFrame(rows, Findings.create_empty().schema, orient="row")


def _own_league(games: pl.DataFrame) -> Iterator[Finding]:
    """No list of teams and no rule book to go by, so these only warn."""
    for name, usual, file, row in near_namesakes(games, loosely=True).select("team", "usual", "file", "row").rows():
        yield "similar names", False, f"{file}, row {row}: if {name!r} is {usual!r}, correct it."
    sides = by_side(games.select("season", "date", "home_id", "away_id"))
    lengths = sides.group_by("season", "id").agg(c("date").n_unique()).group_by("season").agg(c("date").max())
    if lengths.height > 2:  # the first season may be only part of one
        for check, _, detail in too_many_games(games, lengths["date"].sort()[-2] * 7 // 4 + FEW_GAMES):
            yield check, False, detail


def _in_the_future(results: pl.DataFrame) -> Iterator[Finding]:
    if (early := results.filter(c("date") > today() + LONGEST_EVENT)).height:
        detail = f"A result in {files_of(early)} is dated {early['date'][0]}, which is in the future. Correct it."
        yield "future result", True, detail


def _silence(
    league: League, as_of: date, known: pl.DataFrame, later: pl.DataFrame, from_feeds: bool
) -> Iterator[Finding]:
    """No results when games are played. Later ones show that it was only a pause, unless a season is missing."""
    newest, season = known.select(c("date", "season").max()).row(0)
    silent = _days_in_season(league, newest, as_of)
    if not silent or (later.height and later["season"].min() <= season + 1):
        return
    source = files_of(known.filter(date=newest))
    if from_feeds and later.is_empty() and silent > league.quiet_days:
        detail = f"The newest result is from {newest}, in {source}, though games are played at this time."
        yield "stale feed", True, f"{detail} Run again later, or put the missing results in the inbox."
    elif league.season and league.season[0] in _days_between(newest + OFF_SEASON, as_of):
        detail = f"A new season has begun, but the newest result is from {newest}, in {source}."
        yield "no new season", False, f"{detail} Add this season's file."


def _set_aside(known: pl.DataFrame, aside: pl.DataFrame) -> Iterator[Finding]:
    since = known.select(c("date").max() - RECENT).item()
    if (lost := aside.filter("loses_result", c("date") >= since)).height:
        broken = lost.height > max(FEW_ROWS, MOST_LOST_SHARE * ((known["date"] > since).sum() + lost.height))
        usual = lost.filter(reason=lost["reason"].mode().sort()[0]).row(0, named=True)
        detail = (
            f"{lost.height:,} of the last year's results are set aside, such as {place(usual)} ({usual['reason']})."
        )
        yield "rows set aside", broken, f"{detail} The `set_aside` table lists them. Correct them in a file of results."
    if (corrected := aside.filter(c("reason").str.starts_with(CORRECTED))).height:
        games = (f"{item} on {day}: {why}" for item, day, why in corrected.select("item", "date", "reason").rows()[:3])
        more = f"; and {corrected.height - 3:,} more in `set_aside`" if corrected.height > 3 else ""
        yield "corrections", False, f"Your files overrule the feed. {'; '.join(games)}{more}."


def _swapped(known: pl.DataFrame) -> Iterator[Finding]:
    """Each season and file is judged by itself, against the home advantage of the rest."""
    undecided = [name for name in ("drawn", "forfeit") if name in known]
    hosted = known.filter("a_at_home", *(~c(name) for name in undecided)).sort("date")
    hosted = hosted.with_columns(latest=pl.int_range(pl.len(), 0, -1) <= LATEST_GAMES)
    won, count = hosted["a_won"].sum(), hosted.height
    for part in [name for name in ("season", "file", "latest") if name in hosted]:
        for value, wins, games in hosted.group_by(part).agg(c("a_won").sum(), pl.len()).sort(part).rows():
            deficit, others = games - 2 * wins, count - games
            # The least home advantage that the other games bear out, and the evidence that here it is reversed.
            usual = min((won - wins) / others - others**-0.5, 0.7) if others else 0
            reversed_here = usual > 0.5 and deficit * log(usual / (1 - usual)) > DECISIVE_LOG_ODDS
            if deficit > 3 * games**0.5 or (reversed_here and deficit > 2 * games**0.5):
                rows = hosted.filter(c(part).eq_missing(value))
                yield (
                    "home and away swapped",
                    True,
                    f"Home sides won only {wins:,} of {games:,} games from {rows['date'][0]} to {rows['date'][-1]}. "
                    f"Exchange the home and away headings in {files_of(rows)} or, if nobody was at home, mark the "
                    "games in a `neutral` column.",
                )
                return


def _days_between(after: date, before: date) -> list[str]:
    return [f"{after + timedelta(days=ahead):%m-%d}" for ahead in range(1, min((before - after).days, 400))]


def _days_in_season(league: League, after: date, before: date) -> int:
    if league.season is None:
        return 0
    first, last = league.season
    days = _days_between(after, before)
    return sum(first <= day <= last if first <= last else not last < day < first for day in days)
