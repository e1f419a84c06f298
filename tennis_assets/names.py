"""The names by which users, bookmakers and schedules call players."""

from datetime import timedelta

import polars as pl

from shared.data.names import Names
from tennis_assets.matches.names import parse_name

c = pl.col

CURRENT = timedelta(days=730)


def spellings(players: pl.DataFrame) -> pl.DataFrame:
    """Each player's name, then the surname and initial that bookmakers use."""
    rows: list[tuple[str, str, float]] = []
    for id_, name, fame in players.select("id", "name", "fame").rows():
        parts = parse_name(name)
        short = [" ".join([*parts.rest, parts.given[0]])] if parts.rest else []
        rows += [(id_, spelling, fame) for spelling in (name, *short)]
    return pl.DataFrame(rows, {"id": pl.String, "spelling": pl.String, "fame": pl.Float64}, orient="row")


def as_names(spelled: pl.DataFrame, kind: str = "current player") -> Names:
    fame = dict(spelled.select("id", "fame").rows()) if "fame" in spelled else None  # older editions have none
    return Names(spelled.select("id", "spelling").rows(), kind, partial=True, fame=fame)


def current_names(matches: pl.DataFrame) -> Names:
    """Those who played in the last two years of one tour's matches."""
    from tennis_assets.ratings.roster import profiles, roster

    recent = matches.filter(c("known_on") > c("known_on").max() - CURRENT)
    return as_names(spellings(profiles(roster(recent)).sort("id")))


def renown(names: Names, name: str) -> float:
    """0 for a name that nobody has, and else 1 more than the fame of its best-known bearer."""
    return max((1 + (names.fame.get(id_) or 0) for id_ in names.having(name)), default=0.0)
