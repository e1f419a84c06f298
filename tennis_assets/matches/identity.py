"""Decide which known player a source's player is, without ever guessing between namesakes."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import polars as pl

from tennis_assets.matches.names import BY_NAME, by_value, loose_keys, parse_name, slug
from tennis_assets.sides import SIDES, appearances

c = pl.col

SAME_BIRTH = 0.15  # years: ages are rounded, and counted to different days of the event
OTHER_BIRTH = 2.0  # sources can be a year out
SAME_ERA = 3.0  # years without a match after which an abbreviated name may be someone else's
STUDENT_AGE, STUDENT_YEARS = 22, 5.0  # the young can be away for longer, at college


class Person(NamedTuple):
    """What one source knows of a player. Times are years, as fractions."""

    id: str
    name: str
    country: str | None
    born: float | None
    rank: int | None
    first: float
    last: float
    matches: int


def people(matches: pl.DataFrame, only: pl.Series | None = None) -> list[Person]:
    """Everyone in `matches`, or `only` those ids, sorted by id."""
    dated = matches.with_columns(year=1970 + c("date").cast(pl.Int32) / 365.25)
    wanted = None if only is None else c("id").is_in(only.implode())
    year = c("year")
    return [
        Person(*row)
        for row in appearances(dated, "id", "name", "country", "age", "rank", keep=["year"], where=wanted)
        .group_by("id")
        .agg(
            c("name").first(),
            c("country").last(ignore_nulls=True),
            (year - c("age")).median().alias("born"),
            c("rank").last(ignore_nulls=True),
            year.min().alias("first"),
            year.max().alias("last"),
            pl.len(),
        )
        .sort("id")
        .iter_rows()
    ]


def with_ids(matches: pl.DataFrame, ids: dict[str, str]) -> pl.DataFrame:
    return matches.with_columns(c("winner_id", "loser_id").replace(ids)) if ids else matches


def refiled(matches: pl.DataFrame) -> pl.DataFrame:
    """Mend rows that give one player's name with another's id, where the name has an id of its own."""
    listed = appearances(matches, "id", "name").group_by("id", "name", maintain_order=True).len()
    usual = dict(listed.reverse().sort("len", maintain_order=True).select("id", "name").rows())
    owners = defaultdict(list)
    for id_, name in usual.items():
        owners[name].append(id_)
    mended = {
        f"{id_} {name}": owners[name][0]
        for id_, name, _ in listed.rows()
        if len(owners[name]) == 1 and not parse_name(name).words & parse_name(usual[id_]).words
    }
    return (
        matches.with_columns(
            pl.format("{} {}", f"{side}_id", f"{side}_name").replace_strict(mended, default=c(f"{side}_id"))
            for side in SIDES
        )
        if mended
        else matches
    )


def second_ids(matches: pl.DataFrame) -> dict[str, str]:
    """One source's spare ids, each mapped to the player's main one.

    An id is spare if it repeats another's name, country and birth date, or if it was made up for a row that gave none.
    A name of three words or more is rare enough to do without the birth date.
    """
    named = appearances(matches, "id", "name").group_by("id").first()
    shared = named.filter(by_value(c("name"), lambda names: pl.Series(map(slug, names))).is_duplicated())["id"]
    namesakes = defaultdict(list)
    for person in people(matches, only=shared):
        namesakes[slug(person.name)].append(person)
    ids = {}
    for group in namesakes.values():
        with_id = [person for person in group if not person.id.startswith(BY_NAME)]
        main = max(with_id or group, key=lambda person: person.matches)
        for other in group:
            rare = len(parse_name(main.name).words) > 2 and not (other.born and main.born) and _same_era(other, main)
            twin = other.country == main.country and (born_together(other, main) or (rare and bool(main.country)))
            nameless = other not in with_id and len(with_id) == 1 and not _birth_gap(other, main) > OTHER_BIRTH
            if other is not main and (twin or nameless):
                ids[other.id] = main.id
    return ids


def suspects(newcomers: list[Person], known: Iterable[Person]) -> dict[str, list[Person]]:
    """For each newcomer's id, the known players with a similar name."""
    by_key: dict[str, list[Person]] = {key: [] for person in newcomers for key in loose_keys(person.name)}
    for person in known:
        for key in filter(by_key.__contains__, loose_keys(person.name)):
            by_key[key].append(person)
    return {who.id: sorted({other for key in loose_keys(who.name) for other in by_key[key]}) for who in newcomers}


def by_votes(votes: pl.DataFrame) -> dict[str, str]:
    """Map each source id to the known id that a clear majority of its linked matches point to."""
    return dict(votes.filter(c("len") > 2 / 3 * c("len").sum().over("theirs")).select("theirs", "ours").rows())


def by_name(person: Person, candidates: Iterable[Person], taken: set[str]) -> str | None:
    """The one candidate who can be `person`, or None. `taken` holds ids that the same source lists as someone else."""
    name = parse_name(person.name)
    candidates = [other for other in candidates if not _birth_gap(person, other) > OTHER_BIRTH]
    same_birth = [other for other in candidates if born_together(person, other)]
    if alike := [other for other in same_birth if name.resembles(parse_name(other.name))]:
        return alike[0].id if len(alike) == 1 else None
    fitting = [other for other in candidates if other.id not in taken and name.fits(parse_name(other.name))]
    if name.abbreviated or len(fitting) > 1:
        returning = [other for other in fitting if other.born and other.last - other.born < STUDENT_AGE]
        fitting = [other for other in fitting if _same_era(person, other)] or [
            other for other in returning if 0 < person.first - other.last < STUDENT_YEARS
        ]
    return the_one(person, fitting)


def the_one(person: Person, candidates: list[Person]) -> str | None:
    """The only candidate, or the only one whose official rank is anywhere near this player's."""
    if len(candidates) > 1 and person.rank:
        candidates = [
            other for other in candidates if other.rank and 1 / 4 < (other.rank + 30) / (person.rank + 30) < 4
        ]
    return candidates[0].id if len(candidates) == 1 else None


def _same_era(one: Person, other: Person) -> bool:
    return other.first - SAME_ERA < one.last and one.first < other.last + SAME_ERA


def born_together(one: Person, other: Person) -> bool:
    return _birth_gap(one, other) < SAME_BIRTH


def _birth_gap(one: Person, other: Person) -> float:
    """Years between two birth dates; NaN, which fails every comparison, where either is unknown."""
    return abs(one.born - other.born) if one.born and other.born else float("nan")
