"""What a sport tells the platform about itself. Importing this is cheap, so that the CLI starts fast."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING
from unicodedata import normalize

from shared.errors import PressboxError

if TYPE_CHECKING:
    from shared.home import Home

OWN_LEAGUES = "leagues"


@dataclass(frozen=True)
class Column:
    """A column of `rankings` or `title_odds` that readers are shown. `style` is a format spec, such as `.0%`."""

    name: str
    heading: str
    style: str = ""


@dataclass(frozen=True)
class League:
    name: str
    title: str
    season: tuple[str, str] | None = None
    """First and last day (`MM-DD`) of the stretch in which results are certain to come. None: never stale."""
    quiet_days: int = 10
    """The longest spell without a result that is normal within `season`."""
    held_out_from: int | None = None
    """The first season after those on which the settings were tuned. Scoreboards start there."""
    caveat: str = ""
    """How the scored seasons did bear on choices, if they did. `compare` says it."""
    competitor: str = "Team"
    part_names: bool = False
    """Whether part of a name, such as a surname, may stand for the whole. Not where `Kansas` is in `Kansas State`."""
    rating: Column = Column("rating", "Rating", "+.1f")
    rating_means: str = "Points better than an average team on neutral ground."
    columns: tuple[Column, ...] = ()
    title_odds: tuple[Column, ...] = ()


@dataclass(frozen=True)
class Sport:
    """Registered through a `pressbox.sports` entry point.

    The rest is found by name in `package`: `assets`, and optionally `demo`, `pricing`, `cli` and `membership`.
    """

    name: str
    title: str
    package: str
    leagues: tuple[League, ...]
    credit: str = ""
    """Who publishes the data, as a sentence for the site."""
    find_leagues: "Callable[[Home], tuple[League, ...]] | None" = None
    """For a sport whose leagues are the user's own."""

    def at(self, home: "Home | None") -> "Sport":
        """As it is in this home: with the user's leagues, or run as one of them if that is what its folder holds."""
        if home and self.find_leagues:
            return replace(self, leagues=self.find_leagues(home))
        if home and self.lodger_mark(home).exists():
            return installed_sports()[OWN_LEAGUES].module("finding").in_place_of(self)
        return self

    @property
    def finds_leagues(self) -> bool:
        return self.find_leagues is not None

    def lodger_mark(self, home: "Home") -> Path:
        """A file that exists while this sport's folder holds a league of the user's own. See `inputs.survey`."""
        return home / "reports" / f"{self.name}.own-league"

    def has_data(self, home: "Home") -> bool:
        if home.simulated:
            return self.has("demo")
        if self.finds_leagues:
            return any(not path.name.startswith(".") for path in self.folder(home).glob("*"))
        return home.source.kind == "feeds" or self.folder(home).is_dir()

    def folder(self, home: "Home") -> Path:
        """Where its files are, apart from downloads."""
        source = home.source
        return Path(source.folder or home / ("simulated" if source.kind == "simulator" else "inbox")) / self.name

    def has(self, module: str) -> bool:
        return find_spec(f"{self.package}.{module}") is not None

    def module(self, module: str) -> ModuleType:
        return import_module(f"{self.package}.{module}")


@cache
def installed_sports() -> dict[str, Sport]:
    found = (point.load() for point in entry_points(group="pressbox.sports"))
    return {sport.name: sport for sport in sorted(found, key=lambda sport: sport.name)}


def sports_at(home: "Home | None") -> list[Sport]:
    return [sport.at(home) for sport in installed_sports().values()]


def find_sport(name: str, home: "Home | None" = None) -> Sport:
    """A league of one's own stands for the sport that runs it."""
    if name.lower() in installed_sports():
        return installed_sports()[name.lower()].at(home)
    for sport in sports_at(home):
        if sport.finds_leagues and _key(name) in (_key(league.name) for league in sport.leagues):
            return sport
    raise PressboxError(f"Unknown sport {name!r}. Choose from {', '.join(installed_sports())}.")


def find_league(name: str, home: "Home | None" = None) -> tuple[Sport, League]:
    """Without a home, only the built-in leagues are known."""
    leagues = {_key(league.name): (sport, league) for sport in sports_at(home) for league in sport.leagues}
    if _key(name) not in leagues:
        known = ", ".join(league.name for _, league in leagues.values())
        raise PressboxError(f"Unknown league {name!r}. Choose from {known}.")
    return leagues[_key(name)]


def _key(name: str) -> str:
    return normalize("NFC", name).casefold()  # macOS stores an accent apart from its letter
