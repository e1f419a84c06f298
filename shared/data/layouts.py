"""A file is recognised by its columns."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import polars as pl
from polars.datatypes import DataTypeClass

from shared.data.sheets import Sheet, Unpack

DATE_ORDER = re.compile(r"(?i)[\W_]+(m+\W?d+\W?y+|d+\W?m+\W?y+|y+\W?m+\W?d+)\W*$")


@lru_cache(maxsize=2**14)
def spelling(header: str) -> str:
    """`clock.minutes`, `Clock Minutes` and `clockMinutes` are one name, as are `date` and `date (m/d/y)`."""
    return re.sub(r"[\W_]", "", DATE_ORDER.sub("", header[:200]).casefold())


def stated_order(header: str) -> str | None:
    """`mdy`, from the heading `Date (MM/DD/YYYY)`."""
    stated = DATE_ORDER.search(header)
    return "".join(dict.fromkeys(re.findall("[dmy]", stated[1].lower()))) if stated else None


@dataclass(frozen=True, eq=False)
class Layout:
    """The columns of one kind of file, under the names and types that its reader wants.

    Types are String, Int64, Float64, Boolean, Date and Datetime (read as UTC).
    """

    name: str
    columns: Mapping[str, DataTypeClass]
    optional: Mapping[str, DataTypeClass] = field(default_factory=dict)
    """All null where the file lacks them."""
    aliases: Mapping[str, Sequence[str]] = field(default_factory=dict)
    any_of: Sequence[str] = ()
    """Optional columns, at least one of which the file must have."""
    filled: Sequence[str] = ()
    """Columns in which an empty cell is a fault."""
    lenient: bool = False
    """For feeds, which users cannot mend: a few faulty rows get a `problem` instead of stopping the run."""
    day_first: bool | None = None
    """How the publisher writes 01/02/2024, where that is known."""
    usual_name: str = ""
    """A word that marks a file's name, for layouts with too few columns to be known when one is missing."""
    unpack: Unpack | None = None
    """Turns a nested JSON document into records."""
    together: Sequence[str] = ()
    """Rows of a file that agree in these columns are one record, such as a box score. Any of them stands for all."""
    reference: bool = False
    """A list to look things up in, such as teams or seeds, which is used whole."""
    reword: Callable[[Sheet], Sheet] | None = None
    """Renames headings whose meaning depends on their place, such as the `PTS` after each team."""
    skip: pl.Expr | None = None
    """Why a row is no record, judged on its cells as written. Such a row is no fault: it gets that as its `problem`."""

    @cached_property
    def types(self) -> dict[str, DataTypeClass]:
        return {**self.columns, **self.optional}

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        return {name: [spelling(text) for text in (name, *self.aliases.get(name, ()))] for name in self.types}

    def locate(self, header: Sequence[str]) -> dict[str, list[int]]:
        """Where in a header each column stands. An exact name beats another spelling, which beats an alias."""
        places: dict[str, list[int]] = {}
        for place, text in enumerate(header):
            places.setdefault(spelling(text), []).append(place)
        found = {}
        for name, spellings in self._spellings.items():
            if alike := next((places[text] for text in spellings if text in places), None):
                found[name] = [place for place in alike if header[place] == name] or alike
        return found

    def missing(self, header: Sequence[str]) -> list[str]:
        found = self.locate(header)
        absent = [name for name in self.columns if name not in found]
        if self.any_of and not found.keys() & self.any_of:
            absent.append(" or ".join(self.any_of))
        return absent

    def resembles(self, header: Sequence[str], file: str) -> bool:
        """Whether so little is missing that this must be a damaged file of this layout, not another kind."""
        found = self.locate(header).keys()
        if found and self.usual_name and self.usual_name in file.casefold():
            return True
        if self.any_of:
            return bool(found & self.any_of) and len(self.columns.keys() - found) == 1
        return len(self.columns.keys() - found) <= len(self.columns) // 5
