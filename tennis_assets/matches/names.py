"""Compare players' names across sources that write `Juan Martin del Potro` or `Del Potro J.M.`."""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import polars as pl
from polars.datatypes import DataTypeClass

from shared.data.names import fold

BY_NAME = "name:"  # starts the id of a player whom no source gives one
PARTICLES = frozenset({"de", "del", "der", "den", "di", "da", "van", "von", "la", "le", "el", "al", "jr"})
SURNAME_FIRST = re.compile(r"(.+?)\s+((?:[^\s.]{1,4}\.[\s-]*)+[A-Z]?)")


class Name(NamedTuple):
    """A name as lower-case words: the given name (or as much of it as is written) and the rest."""

    given: str
    rest: tuple[str, ...]
    abbreviated: bool

    @property
    def words(self) -> set[str]:
        return {self.given, *self.rest}

    @property
    def joined(self) -> set[str]:
        """Without spaces, and with the surname at either end: `Xin Yu Wang` is also `Wang Xinyu`."""
        parts = [self.given, *self.rest]
        return set() if self.abbreviated else {"".join(parts), "".join([parts[-1], *parts[:-1]])}

    def fits(self, other: "Name") -> bool:
        """Whether the two could be one person's name, with no word left unexplained on both sides."""
        if self.abbreviated or other.abbreviated:
            given = self.given.startswith(other.given) or other.given.startswith(self.given)
            return given and (set(self.rest) <= set(other.rest) or set(other.rest) <= set(self.rest))
        return self.words == other.words or bool(self.joined & other.joined)

    def resembles(self, other: "Name") -> bool:
        """A looser test, for names whose birth dates agree. It still tells twins apart."""
        return self.given[:3] == other.given[:3] or self.fits(other)


def by_value(text: pl.Expr, work: Callable[[pl.Series], pl.Series], kind: DataTypeClass = pl.String) -> pl.Expr:
    """`work` on each distinct value once, where they are few and the rows many."""

    def mapped(texts: pl.Series) -> pl.Series:
        distinct = texts.unique().drop_nulls()
        return texts.replace_strict(distinct, work(distinct.cast(pl.String)), default=None, return_dtype=kind)

    return text.map_batches(mapped, kind)


def is_placeholder(name: pl.Expr) -> pl.Expr:
    """`U Unknown`, `TBD` or `Qualifier/Lucky Loser 2`, but not a real name that holds such a word."""
    stand_in = "unknown|tb[adc]|qualifier|lucky.?loser|alternate|wild.?card|special.exempt"
    filler = rf"{stand_in}|player|opponent|name|[a-z]\b|\d+"
    pattern = rf"(?i)^\W*(bye|n/a|n\.? ?n|x x|\?|(({filler})\W*)*({stand_in})(\W*({filler}))*)\W*$"
    return by_value(name, lambda names: names.str.contains(pattern), pl.Boolean)


def words(text: str) -> list[str]:
    return fold(text.replace(".", " ")).split()


@cache
def parse_name(text: str) -> Name:
    """Split a name. One that ends in initials has the surname first."""
    if "." in text and (surname_first := SURNAME_FIRST.fullmatch(text.strip())):
        surname, initials = map(words, surname_first.groups())
        if surname and initials and initials != ["jr"]:
            return Name(initials[0], tuple(surname), abbreviated=True)
    given, *rest = words(text) or [text]
    return Name(given, tuple(rest), abbreviated=False)


@cache
def loose_keys(text: str) -> tuple[str, ...]:
    """Most spellings of one name share at least one of these."""
    name = parse_name(text)
    surnames = {*name.rest} - PARTICLES | {"".join(name.rest)}
    return *(f"{word} {name.given[:1]}" for word in surnames), " ".join(sorted(name.words)), *name.joined


@cache
def slug(text: str) -> str:
    """The id of a player known by name alone. `Del Potro J.M.` and `Del Potro J. M.` get the same."""
    return "-".join(words(text)) or text
