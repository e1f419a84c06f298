"""Finding the team or player whom a user means, without guessing."""

import re
import unicodedata
from collections.abc import Iterable

from rapidfuzz import fuzz, process

from shared.errors import PressboxError


def fold(name: str) -> str:
    """A name without case, accents or punctuation: `San José St.` is `san jose st`."""
    letters = "".join(mark for mark in unicodedata.normalize("NFKD", name) if not unicodedata.combining(mark))
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"[.'\u2019]", "", letters.casefold()))) or name


class Names:
    """Every known spelling of a set of ids, as (id, spelling) pairs. An id's first spelling is the one shown.

    With `partial`, whole words that only one id has are enough: `Alcaraz`. Leave that off where a part of one
    name is another's whole, and the other may be absent: `Kansas` is not `Kansas State`.
    """

    def __init__(self, spellings: Iterable[tuple[str, str | None]], kind: str = "team", partial: bool = False) -> None:
        self.kind = kind
        self.partial = partial
        self.shown: dict[str, str] = {}
        self._ids: dict[str, set[str]] = {}
        for id_, spelling in spellings:
            if spelling:
                self.shown.setdefault(id_, spelling)
                self._ids.setdefault(fold(spelling), set()).add(id_)

    def get(self, name: str) -> str | None:
        ids = self._candidates(name)
        return next(iter(ids)) if len(ids) == 1 else None

    def find(self, name: str) -> str:
        """The one id that a name means, or an error with the nearest matches."""
        ids = self._candidates(name)
        if len(ids) == 1:
            return next(iter(ids))
        if ids:
            options = sorted(f"{self.shown[id_]} (id {id_})" for id_ in ids)[:8]
            raise PressboxError(f"{name!r} could be more than one {self.kind}: {', '.join(options)}.")
        near = process.extract(fold(name), list(self._ids), scorer=fuzz.WRatio, limit=12)
        nearest = dict.fromkeys(self.shown[id_] for spelling, _, _ in near for id_ in sorted(self._ids[spelling]))
        raise PressboxError(f"Unknown {self.kind} {name!r}. Nearest: {', '.join(list(nearest)[:3]) or 'none'}.")

    def opponents(self, first: str, second: str) -> tuple[str, str]:
        a, b = self.find(first), self.find(second)
        if a == b:
            raise PressboxError(f"{self.shown[a]} cannot play itself.")
        return a, b

    def _candidates(self, name: str) -> set[str]:
        if exact := self._ids.get(fold(name)):
            return exact
        if name in self.shown:
            return {name}
        words = set(fold(name).split())
        if not (self.partial and words):
            return set()
        return {id_ for spelling, ids in self._ids.items() if words <= set(spelling.split()) for id_ in ids}
