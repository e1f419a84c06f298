"""Which tournament a row belongs to, where its id is reused, is a copy's, or comes from a bare schedule."""

from datetime import date, timedelta
from itertools import pairwise

import polars as pl

from tennis_assets.matches.names import slug, words
from tennis_assets.matches.rounds import MAIN_TOUR

c = pl.col

LONGEST_EVENT = 21  # days, with its qualifying
THREE_YEARS = timedelta(days=1100)
SAME_WEEKS = 30  # days by which an event can move in the calendar
USUAL_CALENDAR = {"clay": ((401, 607), (713, 726)), "grass": ((608, 712),)}  # month and day; else hard


def venue(names: pl.Series) -> pl.Series:
    """The same text for a tournament each year, whatever its prize money."""
    distinct = names.fill_null("").unique()
    plain = distinct.str.to_lowercase().str.replace_all(r"\b(ch|masters|[wm]?\d+k?(\+h)?)\b|[\W\d]", "")
    return names.fill_null("").replace_strict(distinct, plain, return_dtype=pl.String)


def asked_venue(names: pl.Series) -> pl.Series:
    """As `venue`, for the name that a user or a schedule gives."""
    return venue(names).replace("frenchopen", "rolandgarros")


def tournaments(matches: pl.DataFrame) -> pl.DataFrame:
    """Each main-tour event of the last three years, as it was last played."""
    played = matches.filter(MAIN_TOUR, c("source") != "plain", c("date") > c("date").max() - THREE_YEARS)
    played = played.select("event", "surface", "best_of", venue=asked_venue(played["event"])).drop_nulls()
    return played.group_by("venue").agg(c("event", "surface").last(), c("best_of").tail(5).max()).sort("venue")


def runs(rows: pl.DataFrame, column: str) -> list[pl.DataFrame]:
    """The stretches of rows with one value in `column`, uncopied. No rows are one stretch."""
    ends = rows[column].rle().struct.field("len").cum_sum().to_list() or [0]
    return [rows[start:end] for start, end in pairwise([0, *ends])]


def starts_run(columns: list[str]) -> pl.Expr:
    """True for a row that differs in these from the one above. Files list the matches of a round together."""
    return pl.any_horizontal(c(columns).ne_missing(c(columns).shift()))


def with_own_ids(rows: pl.DataFrame) -> pl.DataFrame:
    """Where a feed uses one id for two events, the first keeps it and the other adds its name and day."""
    id_, listed = ["league", "source", "event_id"], ["league", "source", "event_id", "event", "date"]
    days = (c("date").max() - c("date").min()).dt.total_days()
    suspect = ((c("event").n_unique() > 1) | (days > LONGEST_EVENT)).over(id_)
    entries = rows.select(listed).filter(starts_run(listed), c("source").is_in(["sackmann", "tennismylife"]))
    entries = entries.unique(maintain_order=True).filter(suspect).sort("date", maintain_order=True)
    if entries.is_empty():
        return rows
    seen: dict[tuple[str, ...], list[tuple[set[str], date, str]]] = {}
    ids = []
    for league, source, event_id, event, day in entries.rows():
        earlier, name = seen.setdefault((league, source, event_id), []), set(words(event or ""))
        alike = (
            own
            for other, start, own in earlier
            if (name <= other or other <= name) and (day - start).days <= LONGEST_EVENT
        )
        if (own := next(alike, None)) is None:
            own = f"{event_id}-{slug(event or '')}-{day:%m%d}" if earlier else event_id
            earlier.append((name, day, own))
        ids.append(own)
    entries = entries.with_columns(own=pl.Series(ids))
    named = rows.select(listed).join(entries, listed, "left", maintain_order="left", nulls_equal=True)
    return rows.with_columns(event_id=pl.coalesce(named["own"], "event_id"))


def copies(rows: pl.DataFrame) -> pl.DataFrame:
    """One source's rows that list an earlier event's match again under another id: their `index` and the `original`.

    Two players can repeat a score a week later, but not on the same date, and not along with other pairs.
    """
    match = ["winner_id", "loser_id", "round", "score"]
    alike = rows[match].hash_rows().is_duplicated()
    rows = rows.select("event_id", "event", "date", *match).with_row_index().filter(alike)
    rows = rows.sort("date", "index").with_row_index("turn")
    days = (c("date") - c("date_first")).dt.total_days()
    pairs = rows.join(rows, on=match, suffix="_first", nulls_equal=True).filter(
        c("turn") > c("turn_first"), c("event_id") != c("event_id_first"), days <= LONGEST_EVENT
    )
    scored = c("score").count().over("event_id", "event_id_first")
    pairs = pairs.filter((scored >= 3) | ((days == 0) & (scored > 0))).sort("turn", "turn_first")
    pairs = pairs.unique("index", keep="first", maintain_order=True)
    return pairs.select("index", original=pl.coalesce("event_first", "event_id_first"))


def with_venues(rows: pl.DataFrame, known: pl.DataFrame) -> pl.DataFrame:
    """Give a schedule's rows the name, level and surface that their event last had, and its id if it is under way.

    What a row says of its surface stands. A new event is given the surface that is usual at that time of year.
    """
    events = (
        known.filter(~c("level").is_in(["itf", "team"]), (c("level") != "challenger") | (c("league") == "wta"))
        .group_by(known_id="event_id")
        .agg(
            c("event", "level", "surface").last().name.prefix("known_"),
            last=c("day").max(),
            over=(c("round") == "F").any(),
        )
    )
    listed = rows.group_by("event_id", "event").agg(first=c("date").min())
    since = (c("first") - c("last")).dt.total_days()
    in_season = ((since + SAME_WEEKS) % 365.25) <= 2 * SAME_WEEKS
    found = (
        listed.with_columns(venue=asked_venue(listed["event"]))
        .join(events.with_columns(venue=asked_venue(events["known_event"])), on="venue")
        .filter(since > -LONGEST_EVENT, in_season | (c("known_level") != "challenger"))
        .sort(~in_season, since.abs() // 183, c("known_level") == "challenger", since.abs(), "known_id")
        .unique(["event_id", "event"], keep="first")
        .select(
            "event_id",
            "event",
            "known_event",
            "known_level",
            "known_surface",
            same=pl.when(~c("over"), since <= 10).then("known_id"),
        )
    )
    month_day = c("date").min().over("event_id").dt.strftime("%m%d").cast(pl.Int32)
    usual = [
        pl.when(month_day.is_between(*span), c("source") == "espn").then(pl.lit(surface))
        for surface, spans in USUAL_CALENDAR.items()
        for span in spans
    ]
    return (
        rows.join(found, on=["event_id", "event"], how="left", maintain_order="left")
        .with_columns(
            event_id=pl.coalesce("same", "event_id"),
            event=pl.coalesce("known_event", "event"),
            level=pl.when(level="tour").then(c("known_level").fill_null("tour")).otherwise("level"),
            surface=pl.coalesce("surface", "known_surface", *usual, pl.lit("hard")),
        )
        .select(rows.columns)
        .cast(rows.schema)
    )
