"""Finding the team or player whom a user means."""

import logging
import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache

from shared.errors import PressboxError

BETTER_KNOWN = 5
"""How many times the fame of every other match settles a name."""
# Nicknames are told by their shape, since no source has them all: `Texas Southern` is not `Texas` and a nickname.
NICKNAME = re.compile(
    r" ((big|black|blue|crimson|delta|demon|fightin|fighting|flying|golden|great|green|horned|lady|mean|mountain|"
    r"nittany|purple|ragin|rainbow|red|river|runnin|running|scarlet|screaming|sun|tar|thundering|wolf|yellow) )*"
    r"(?!(angeles|dallas|kansas|orleans|rapids|springs|texas|vegas)$)"
    r"(\w{2,}[^isu ]s|\w{3,}men|bison|cardinal|crimson|flash|green|herd|hurricane|illini|irish|orange|pack|phoenix|"
    r"pride|red|storm|tide|tribe|wave|wolfpack)$"
)


@lru_cache(maxsize=2**17)
def fold(name: str) -> str:
    """A name without case, accents or punctuation: `San José St.` is `san jose st`.

    What tells names apart stays: the signs of `A+` and `A-`, and the marks that make letters in other scripts.
    """
    if name.isascii() and name.replace(" ", "").isalnum():
        return " ".join(name.lower().split())
    letters = unicodedata.normalize("NFKD", re.sub(r"(?<!\d)\.|['`\u00b4\u2018\u2019]", "", name)).casefold()
    letters = re.sub(r"(?<=[\x00-\u024f\u0370-\u03ff])[\u0300-\u036f]+", "", letters)  # Latin and Greek accents
    kept = "".join(mark if unicodedata.category(mark)[0] in "LMNS" or mark in "*#" else " " for mark in letters)
    minus = "-" if re.search(r"\w ?[-\u2010-\u2013]$", letters) else ""
    return unicodedata.normalize("NFC", " ".join(kept.replace("\u2212", "-").split())) + minus or name


class Names:
    """Every known spelling of a set of ids, as (id, spelling) pairs. An id's first spelling is the one shown.

    With `partial`, whole words that only one id has are enough: `Alcaraz`. Leave that off where a part of one
    name is another's whole, and the other may be absent: `Kansas` is not `Kansas State`. `fame` is any measure of
    how well known each id is.
    """

    def __init__(
        self,
        spellings: Iterable[tuple[str, str | None]],
        kind: str = "team",
        partial: bool = False,
        fame: Mapping[str, float | None] | None = None,
    ) -> None:
        self.kind = kind
        self.partial = partial
        self.fame = fame or {}
        self.shown: dict[str, str] = {}
        self.notes: list[str] = []
        """What `find` has taken names to mean, where that was not certain. Each is logged once too."""
        self._ids: dict[str, set[str]] = {}
        for id_, spelling in spellings:
            if spelling:
                self.shown.setdefault(id_, spelling)
                self._ids.setdefault(fold(spelling), set()).add(id_)

    def get(self, name: str) -> str | None:
        """The one id that has this name. It never guesses."""
        ids = self.having(name)
        return next(iter(ids)) if len(ids) == 1 else None

    def exactly(self, name: str) -> str:
        """As `get`, with an error that gives the nearest matches. This is the one for files of results."""
        return self._only(name, self.having(name))

    def find(self, name: str) -> str:
        """The id that someone most likely means. Initials and nicknames count, and the far better known wins."""
        if certain := self.get(name):
            return certain
        ids = self.having(name) or self._suggested_by(fold(name))
        ranked = sorted(ids, key=self._fame, reverse=True)
        clear = (
            len(ids) > 1 and self._fame(ranked[0]) > 0 and self._fame(ranked[0]) >= BETTER_KNOWN * self._fame(ranked[1])
        )
        found = ranked[0] if clear else self._only(name, ids)
        rival = f", who is far better known than {self.shown[ranked[1]]}" if clear else ""
        if (note := f"Took {name!r} to mean {self.shown[found]}{rival}.") not in self.notes:
            self.notes.append(note)
            logging.getLogger("pressbox").warning(note)
        return found

    def opponents(self, first: str, second: str) -> tuple[str, str]:
        a, b = self.find(first), self.find(second)
        if a == b:
            raise PressboxError(f"{self.shown[a]} cannot play itself.")
        return a, b

    def _fame(self, id_: str) -> float:
        return self.fame.get(id_) or 0

    def _only(self, name: str, ids: set[str]) -> str:
        if len(ids) == 1:
            return next(iter(ids))
        if ids:
            ranked = sorted(ids, key=lambda id_: (-self._fame(id_), self.shown[id_], id_))
            options = (f"{self.shown[id_]} (id {id_})" for id_ in ranked[:8])
            raise PressboxError(f"{name!r} could be more than one {self.kind}: {', '.join(options)}.")
        from rapidfuzz import fuzz, process

        near = process.extract(fold(name), list(self._ids), scorer=fuzz.WRatio, limit=12)
        nearest = dict.fromkeys(self.shown[id_] for spelling, _, _ in near for id_ in sorted(self._ids[spelling]))
        raise PressboxError(f"Unknown {self.kind} {name!r}. Nearest: {', '.join(list(nearest)[:3]) or 'none'}.")

    @cached_property
    def _joined(self) -> set[str]:
        return {spelling.replace(" ", "") for spelling in self._ids}

    def having(self, name: str) -> set[str]:
        """Every id that has this name."""
        if exact := self._ids.get(folded := fold(name)):
            return exact
        if name in self.shown:
            return {name}
        words, spellings = set(folded.split()), []
        if (joined := folded.replace(" ", "")) in self._joined:
            spellings = [spelling for spelling in self._ids if spelling.replace(" ", "") == joined]
        elif self.partial and (longest := max(words, key=len, default="")):
            spellings = [spelling for spelling in self._ids if longest in spelling and words <= set(spelling.split())]
        return {id_ for spelling in spellings for id_ in self._ids[spelling]}

    def _suggested_by(self, name: str) -> set[str]:
        """By a school with `University` or its nickname, by initials, or by a part of a name."""
        school = re.sub(r"^(the )?(university of )?| university$", "", name)
        for shorter in (school, NICKNAME.sub("", school)):
            if ids := self._ids.get(shorter):
                return ids

        def suggests(words: list[str]) -> bool:
            initials = "".join(word[0] for word in words)
            if len(words) > 1 and name in (initials, f"{initials}u" if words[-1] in ("st", "state") else initials):
                return True
            if not self.partial or words[-1] not in name:
                return False
            joined = name in ("".join(words[start:]) for start in range(len(words)))  # DeMinaur
            return joined or set(name.split()) <= {*words, *initials[:-1]}  # C. Alcaraz

        return {
            id_ for spelling, ids in self._ids.items() if name.strip() and suggests(spelling.split()) for id_ in ids
        }
