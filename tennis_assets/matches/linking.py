"""Join the sources into one list in which each match appears once and each player has one id.

Sources are added in order of trust. A row that repeats a known match lends it a match day and odds, and shows
who its players are. A row that repeats none is a new match.
"""

from collections import Counter, defaultdict
from typing import NamedTuple

import polars as pl

from shared.memo import remembered
from tennis_assets.matches import events, identity
from tennis_assets.matches.names import by_value
from tennis_assets.matches.rounds import QUALIFYING, STAGES
from tennis_assets.matches.timing import in_order_of_play
from tennis_assets.sides import SIDES, for_both

c = pl.col

SOURCES = ("sackmann", "tennismylife", "oncourt", "plain", "tennis_data", "espn")
SLACK_DAYS = 3  # sources disagree on match days, and an event can start before its listed date
SEASON = "@"  # `Jones E.` may be another player in another year, so such names are identified season by season
STRAY = "a more trusted source has its whole event, without this match"
COPY = "it copies a match of another event, "
IDENTIFYING = ("event_id", "event", "date", "round", "score", "^(winner|loser)_(id|name|country|age|rank)$")
ONE_PLAYER = "both of its names are taken for one player"


class Linked(NamedTuple):
    matches: pl.DataFrame
    unlinked: pl.DataFrame  # listing, counted: rows with odds that repeat no other source's match
    repeats: pl.DataFrame  # listing, match: rows that repeat the match of that other listing
    left_out: pl.DataFrame  # listing, reason
    ids: dict[str, str]  # the scoreboard's players, by its ids


def link_sources(listings: pl.DataFrame) -> Linked:
    """One league's matches in order of play, from clean rows of any mix of sources."""
    known, none = listings.clear(), listings.clear().select("listing")
    unlinked = [none.with_columns(counted=pl.lit(True))]
    repeats = [none.with_columns(match="listing")]
    left_out = [none.with_columns(reason=pl.lit(""))]
    ids: dict[str, str] = {}
    slices = events.runs(listings, "source")  # filtering would copy millions of rows
    for source in SOURCES:
        rows = pl.concat([listings.clear(), *(part for part in slices if source in part["source"][:1])])
        if rows.is_empty():
            continue
        if source == "tennismylife":
            rows = identity.refiled(rows)
        if source == "espn":
            rows = events.with_venues(rows, known)
        spare_ids, copies = remembered(_spares, rows.select(IDENTIFYING), source)  # an archive's are found only once
        left_out.append(copies.select(listing=rows["listing"][copies["index"]], reason=COPY + c("original")))
        rows = identity.with_ids(rows, spare_ids).filter(~pl.int_range(pl.len()).is_in(copies["index"].implode()))
        if known.is_empty():
            known = rows
            continue
        known, left_over, links, ids = _add_source(known, rows, by_season=source == "tennis_data")
        unlinked.append(left_over.filter(c("winner_odds").is_not_null()).select("listing", "counted"))
        repeats.append(links.select("listing", match="our_listing"))
        reason = (
            pl.when(~c("counted")).then(pl.lit(STRAY)).when(c("winner_id") == c("loser_id")).then(pl.lit(ONE_PLAYER))
        )
        left_out.append(left_over.select("listing", reason=reason).drop_nulls())
    return Linked(in_order_of_play(known), pl.concat(unlinked), pl.concat(repeats), pl.concat(left_out), ids)


def _spares(rows: pl.DataFrame, source: str) -> tuple[dict[str, str], pl.DataFrame]:
    """One source's second ids, and its copies of its own rows."""
    ids = {} if source == "tennis_data" else identity.second_ids(rows)
    return ids, events.copies(rows.clear() if source == "plain" else identity.with_ids(rows, ids))


def _add_source(
    known: pl.DataFrame, rows: pl.DataFrame, by_season: bool
) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame, dict[str, str]]:
    if by_season:
        rows = rows.with_columns(for_both(lambda s: c(f"{s}_id") + SEASON + c("date").dt.strftime("%Y"), "id"))
    newcomers, everyone = identity.people(rows), identity.people(known)
    suspects = identity.suspects(newcomers, everyone)
    theirs = _both_ways(_brief(rows))
    covered = c("latest") >= rows["date"].min(), c("earliest") <= rows["known_on"].max()
    ours = _brief(known).filter(covered).rename(lambda name: f"our_{name}")

    links = _same_players(theirs, ours, [(who, other.id) for who, others in suspects.items() for other in others])
    links = pl.concat([links, _same_score(*_unlinked(theirs, ours, links), links)])
    ids = _identify(newcomers, everyone, suspects, _votes(links), by_season)
    links = pl.concat([links, _same_players(*_unlinked(theirs, ours, links), list(ids.items()))])

    left_over = identity.with_ids(rows.join(links, on="listing", how="anti", maintain_order="left"), ids)
    left_over = _into_known_events(left_over, known, links)
    new = left_over.filter("counted", c("winner_id") != c("loser_id")).select(known.columns)
    return pl.concat([_enriched(known, rows, links), new]), left_over, links, ids


def _brief(rows: pl.DataFrame) -> pl.DataFrame:
    early = c("stage").is_between(STAGES["R128"], STAGES["R16"])
    return rows.select(
        "listing",
        "event_id",
        "score",
        "day",
        one="winner_id",
        two="loser_id",
        qualifying=QUALIFYING,
        phase=pl.when(early).then(STAGES["R128"]).when(QUALIFYING).then(0).otherwise("stage"),
        earliest=pl.min_horizontal("date", "day") - pl.duration(days=SLACK_DAYS),
        latest=c("known_on") + pl.duration(days=SLACK_DAYS),
    )


def _both_ways(theirs: pl.DataFrame) -> pl.DataFrame:
    """Each row either way round, since sources can disagree on the winner."""
    mirrored = by_value(c("score"), lambda scores: scores.str.replace_all(r"(\d+)-(\d+)", "${2}-${1}"))
    swapped = theirs.with_columns(one="two", two="one", score=mirrored, swapped=True)
    return pl.concat([theirs.with_columns(swapped=False), swapped])


def _same_players(theirs: pl.DataFrame, ours: pl.DataFrame, maybe: list[tuple[str, str]]) -> pl.DataFrame:
    """Link rows whose two players may be those of a known match at that time, with the same score or round."""
    for side in ("one", "two"):
        theirs = theirs.join(pl.DataFrame(maybe, {side: pl.String, f"our_{side}": pl.String}, orient="row"), on=side)
    pairs = theirs.join(ours, on=["our_one", "our_two"])
    return _best(pairs.filter((c("score") == c("our_score")) | (c("phase") == c("our_phase"))))


def _same_score(theirs: pl.DataFrame, ours: pl.DataFrame, links: pl.DataFrame) -> pl.DataFrame:
    """Within linked events, link on one identified player and the score. This finds players who changed their names."""
    ids = identity.by_votes(_votes(links))
    theirs = theirs.filter(~c("swapped")).join(links.select("event_id", "our_event_id").unique(), on="event_id")
    pairs = [
        theirs.filter(~c(other).is_in(list(ids)))
        .with_columns(c(side).replace_strict(ids, default=None, return_dtype=pl.String).alias(f"our_{side}"))
        .with_columns(our_score="score", our_phase="phase")
        .join(ours, on=[f"our_{side}", "our_event_id", "our_score", "our_phase"])
        for side, other in (("one", "two"), ("two", "one"))
    ]
    return _best(pl.concat(pairs, how="diagonal"))


def _best(pairs: pl.DataFrame) -> pl.DataFrame:
    """Keep pairs that overlap in time, one to one, preferring the same score and then the nearest day."""
    pairs = pairs.filter(
        c("day").is_between("our_earliest", "our_latest") | c("our_day").is_between("earliest", "latest"),
        c("qualifying") == c("our_qualifying"),
    ).sort(c("score").ne_missing(c("our_score")), (c("day") - c("our_day")).abs(), "listing", "our_listing", "swapped")
    return (
        pairs.filter(c("listing").is_first_distinct())
        .filter(c("our_listing").is_first_distinct())
        .select("listing", "our_listing", "swapped", "event_id", "our_event_id", "one", "our_one", "two", "our_two")
    )


def _unlinked(theirs: pl.DataFrame, ours: pl.DataFrame, links: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    return theirs.join(links, on="listing", how="anti"), ours.join(links, on="our_listing", how="anti")


def _votes(links: pl.DataFrame) -> pl.DataFrame:
    """How many links take each source id for each known one."""
    sides = pl.concat(links.select(theirs=side, ours=f"our_{side}") for side in ("one", "two"))
    return sides.group_by("theirs", "ours", maintain_order=True).len()


def _identify(
    newcomers: list[identity.Person],
    everyone: list[identity.Person],
    suspects: dict[str, list[identity.Person]],
    votes: pl.DataFrame,
    by_season: bool,
) -> dict[str, str]:
    """An id for every newcomer: by linked matches, else by the same name's links in nearby seasons, else by name."""
    ids = identity.by_votes(votes)
    taken = set() if by_season else set(ids.values())
    known = {person.id: person for person in everyone}
    linked_before = defaultdict(set)
    for who, linked, _ in votes.rows() if by_season else ():
        name, season = who.rsplit(SEASON, 1)
        for year in range(int(season) - 2, int(season) + 3):
            linked_before[f"{name}{SEASON}{year}"].add(known[linked])
    named = {
        person.id: identity.the_one(person, sorted(linked_before[person.id]))
        or identity.by_name(person, suspects[person.id], taken)
        for person in newcomers
        if person.id not in ids
    }
    claims = Counter(named.values())
    for person in newcomers:
        who, ours = person.id, named.get(person.id)
        if who in ids:
            continue
        if by_season:
            ids[who] = ours or who.rsplit(SEASON, 1)[0]
        else:  # where two players with ids of their own claim one name, only a birth date can decide
            ids[who] = ours if ours and (claims[ours] == 1 or identity.born_together(person, known[ours])) else who
    return ids


def _into_known_events(left_over: pl.DataFrame, known: pl.DataFrame, links: pl.DataFrame) -> pl.DataFrame:
    """File new rows under the known event that their neighbours linked to, and say which of them count.

    A main-draw row that is missing from an event whose final is known is a faulty repeat, not a further match.
    """
    ours = known.select("event", our_event_id="event_id", over=c("round") == "F")
    ours = ours.group_by("our_event_id").agg(c("over").any(), our_event=c("event").first())
    likeliest = (
        links.group_by("event_id", "our_event_id").len().sort("len", "our_event_id").unique("event_id", keep="last")
    )
    events = likeliest.join(ours, on="our_event_id")
    return left_over.join(events, on="event_id", how="left", maintain_order="left").with_columns(
        event_id=pl.coalesce("our_event_id", "event_id"),
        event=pl.coalesce("our_event", "event"),
        counted=QUALIFYING | ~c("over").fill_null(False) | (c("source") == "plain"),
    )


def _enriched(known: pl.DataFrame, rows: pl.DataFrame, links: pl.DataFrame) -> pl.DataFrame:
    """Known matches, with the day and the odds of the rows that repeat them."""
    other = dict(zip(SIDES, reversed(SIDES), strict=True))
    lent = links.select("listing", "our_listing", "swapped").join(rows, on="listing")
    lent = lent.select(
        *for_both(lambda s: pl.when("swapped").then(f"{other[s]}_odds").otherwise(f"{s}_odds"), "lent"),
        listing="our_listing",
        lent_day=pl.when("exact").then("day"),
        lent_details=pl.when("exact", c("winner_served").is_not_null()).then("day"),
    )
    dated = ~c("exact") & c("lent_day").is_not_null()
    return (
        known.with_columns(known.select("listing").join(lent, on="listing", how="left", maintain_order="left"))
        .with_columns(
            *for_both(lambda side: pl.coalesce(f"{side}_odds", f"{side}_lent"), "odds"),
            day=pl.when(dated).then("lent_day").otherwise("day"),
            known_on=pl.when(dated).then("lent_day").otherwise("known_on"),
            earliest=pl.when(dated).then("lent_day").otherwise("earliest"),
            detailed_on=pl.min_horizontal("detailed_on", "lent_details"),
            exact=c("exact") | dated,
        )
        .select(known.columns)
    )
