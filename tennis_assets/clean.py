"""Sort raw rows into those that can be used and those set aside."""

from datetime import date, timedelta

import polars as pl

from shared.data.refusals import refuse
from shared.data.set_aside import UNREADABLE, Fault, listed, split
from shared.evaluation.markets import market_probability
from shared.memo import remembered
from tennis_assets.matches.events import runs, with_own_ids
from tennis_assets.matches.linking import link_sources
from tennis_assets.matches.names import is_placeholder
from tennis_assets.matches.rounds import USUAL_FORMAT
from tennis_assets.matches.scores import with_scores
from tennis_assets.matches.timing import with_days
from tennis_assets.names import current_names, renown
from tennis_assets.sides import SIDES, by_side, for_both

c = pl.col

MATCH = pl.format("{} beat {}, {}", *(c(name).fill_null("?") for name in ("winner_name", "loser_name", "event")))
FIXTURE = pl.format("{} v {}, {}", *(c(name).fill_null("?") for name in ("a_name", "b_name", "event")))
LISTED = (
    *("league", "source", "file", "row", "problem", "event_id", "event", "level", "draw_size", "round", "date"),
    *("exact", "score", "winner_id", "winner_name", "loser_id", "loser_name"),
)
"""The columns from which a row's days, score and faults are worked out."""
REPEAT = "it repeats another row"
FAULTS = (
    UNREADABLE,
    Fault(is_placeholder(c("winner_name")) | is_placeholder(c("loser_name")), "a player is only a placeholder"),
    Fault(c("winner_id") == c("loser_id"), "the winner is also the loser", loses_result=True),
    Fault(c("level") == "casual", "it is an exhibition"),
)


def clean(raw_games: pl.DataFrame, before: date = date.max) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows known `before` a date that can be rated, with their scores and days, and all that are set aside."""
    parts, aside, start = [], [], 0
    for source in runs(raw_games.select(LISTED), "source"):  # one that has not changed is not cleaned again
        worked_out, faulty = remembered(_worked_out, source)
        parts.append(worked_out.filter(c("known_on") < before).with_columns(c("index") + start))
        aside.append(faulty)
        start += source.height
    worked_out = pl.concat(parts)
    served = pl.all_horizontal((c(f"{s}_served") > 0) & (c(f"{s}_serves_won") <= c(f"{s}_served")) for s in SIDES)
    priced = market_probability(c("winner_odds"), c("loser_odds")).is_not_null() & (
        pl.min_horizontal("winner_odds", "loser_odds") > 1
    )
    rows = raw_games.drop("file", "row", "problem")[worked_out["index"]].with_columns(worked_out.drop("index"))
    return rows.with_columns(
        *for_both(lambda side: pl.when(served).then(f"{side}_served"), "served"),
        *for_both(lambda side: pl.when(priced).then(f"{side}_odds"), "odds"),
        # The scoreboard's surfaces are looked up once the other sources are linked.
        surface=pl.when(c("source") != "espn").then(c("surface").fill_null("hard")),
        best_of=c("best_of").fill_null(USUAL_FORMAT).cast(pl.Int8),
        detailed_on="known_on",
    ), pl.concat(aside)


def _worked_out(listed: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    rows, faulty = split(listed.with_row_index(), FAULTS, MATCH)
    rows = with_days(with_scores(with_own_ids(rows)))
    rows, repeats = split(rows, [Fault(pl.lit(_repeated(rows)), REPEAT)], MATCH)
    return rows.select("event_id", "exact", "score", pl.exclude(LISTED)), pl.concat([faulty, repeats])


def link_rows(raw_games: pl.DataFrame) -> dict[str, pl.DataFrame]:
    """One league's matches, and what became of every row."""
    rows, aside = clean(raw_games)
    linked = link_sources(rows)
    used = pl.concat([linked.matches.select("listing", match="listing"), linked.repeats])

    def as_listed(found: pl.DataFrame, rows: pl.DataFrame = raw_games) -> pl.DataFrame:
        found = found.sort("listing")
        return rows[raw_games["listing"].search_sorted(found["listing"])].with_columns(found)

    return {
        "matches": linked.matches,
        "listings": as_listed(used, raw_games.select("file", "row")),
        "unlinked_odds": as_listed(linked.unlinked),
        "results_aside": pl.concat([aside, listed(as_listed(linked.left_out), c("reason"), MATCH)]),
    }


def _repeated(rows: pl.DataFrame) -> pl.Series:
    """A pair meets once in a round of an event. In a user's own list they may meet again, on another day or score."""
    own = c("source") == "plain"
    keys = rows.select(
        "league",
        "source",
        "stage",
        event=pl.when(~own).then("event_id"),
        pair=c("winner_id").hash() ^ c("loser_id").hash(),
        day=pl.when(own).then("date"),
        result=pl.when(own | (c("round") == "RR")).then(pl.struct("winner_id", "score").hash()),
    ).hash_rows()
    by_date = rows.select(pl.arg_sort_by("date", maintain_order=True)).to_series()
    return pl.int_range(rows.height, eager=True).is_in(by_date.filter(~keys[by_date].is_first_distinct()).implode())


def clean_fixtures(
    scoreboard: pl.DataFrame, own: pl.DataFrame, matches: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Every pairing that a schedule lists, with no sign of who won, and the unplayed rows that are set aside."""
    board = scoreboard.with_columns(**by_side("id"), **by_side("name"), newest=c("file").str.extract("([^/]*)$"))
    board = board.sort("decided", "newest", descending=True, maintain_order=True)
    unnamed = pl.any_horizontal(is_placeholder(c(name)) | c(name).is_null() for name in ("a_name", "b_name"))
    faults = [
        Fault(c("problem").is_not_null(), c("problem")),
        Fault(c("competition").is_not_null() & ~pl.struct("league", "competition").is_first_distinct(), REPEAT),
        Fault(c("called_off"), "it was called off"),
        Fault(unnamed, "its players are not known yet"),
        Fault(~pl.struct("league", "source", "date", "round", "a_name", "b_name").is_first_distinct(), REPEAT),
    ]
    rows = pl.concat([_with_tours(own, matches, ["a_name", "b_name"], ["file", "row"]), board], how="diagonal_relaxed")
    kept, aside = split(rows.with_columns(c("decided").fill_null(False)), faults, FIXTURE)
    # A finished match answers for itself among the results.
    return kept, aside.join(board.filter("decided"), on=["file", "row"], how="anti")


def clean_draws(lines: pl.DataFrame, matches: pl.DataFrame) -> pl.DataFrame:
    """A draw without a date counts from the day it was saved or, beside older results, from the day after them."""
    newest = matches.group_by("league").agg(next_day=c("known_on").max() + timedelta(days=1))
    lines = _with_tours(lines, matches, ["name"], ["file"]).join(newest, on="league", how="left", maintain_order="left")
    return lines.with_columns(current_on=pl.coalesce("date", pl.min_horizontal("saved_on", "next_day")))


def _with_tours(rows: pl.DataFrame, matches: pl.DataFrame, columns: list[str], together: list[str]) -> pl.DataFrame:
    """Rows that name no tour go to the one that knows their players best."""
    if not rows["league"].null_count():
        return rows
    spellings = {name for column in columns for name in rows[column]}
    counts = {"atp": pl.lit(0.0), "wta": pl.lit(0.0)}
    for (league,), played in matches.partition_by("league", as_dict=True).items():
        names = current_names(played)
        # That a name is known at all counts for more than any fame.
        known = {name: (own := renown(names, name)) and 2 - 1 / own for name in spellings}
        counts[league] = (
            pl.sum_horizontal(c(columns).replace_strict(known, return_dtype=pl.Float64)).sum().over(together)
        )
    lead = counts["atp"] - counts["wta"]
    tours = matches["league"].unique()
    otherwise = pl.lit(tours[0] if len(tours) == 1 else None, pl.String)
    tour = pl.when(lead > 0).then(pl.lit("atp")).when(lead < 0).then(pl.lit("wta")).otherwise(otherwise)
    rows = rows.with_columns(c("league").fill_null(tour))
    refuse(
        rows, c("league").is_null(), "these names do not point to one tour. Add a league column, with `atp` or `wta`."
    )
    return rows
