"""What is common to the leagues: the templates, the links between leagues, the front page and the feed."""

import json
import os
import re
from collections.abc import Callable
from functools import cache, cached_property
from html import escape
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from markupsafe import Markup

from shared.fingerprints import file_hash, fingerprint
from shared.home import Home, today
from shared.publishing.editions import revisions
from shared.publishing.site import formats, parts, tiles
from shared.sport import League, sports_at

if TYPE_CHECKING:
    import jinja2

HERE = Path(__file__).parent
IN_THE_FEED = 60
FOR_THE_FRONT = ".front.json"
"""What each league leaves for the front page and the feed, so that they are made without reading its editions."""
LEAGUE_LINKS = re.compile(rb'<nav aria-label="Leagues">.*?</nav>')


class Site:
    def __init__(self, home: Home) -> None:
        self.home, self.root, self.simulated = home, home / "site", home.simulated
        self.address = os.environ.get("PRESSBOX_SITE_URL", "").rstrip("/")
        self.owners = {one: sport for sport in sports_at(home) for one in sport.leagues if revisions(home, one.name)}

    def design(self, league: League) -> str:
        """All but its data that a league's pages depend on."""
        sport = self.owners[league]
        own = (found := find_spec(f"{sport.package}.site")) and file_hash(Path(str(found.origin)))
        return fingerprint(_code(), own, league, sport.credit, self.address, self.simulated)

    @cached_property
    def templates(self) -> "jinja2.Environment":
        (compiled := self.home / "build" / "templates").mkdir(exist_ok=True)
        return _templates(compiled)

    def render(self, template: str, path: str, league: League | None = None, **context: Any) -> str:
        root = "../" * path.count("/")
        common = {"simulated": self.simulated, "address": self.address, "to": None, "root": root, "path": quote(path)}
        links = self._links(root, league, alone=path.split("/")[1:2] == ["editions"])
        common |= {"page": template.partition(".")[0], "leagues": Markup(links)}
        return self.templates.get_template(template).render(common | context)

    def link_leagues(self, league: League) -> None:
        """When a league is added, the others' pages get their link to it without being made again."""
        folder = self.root / league.name
        front = folder / "index.html"
        links = {depth: self._links("../" * depth, league).encode() for depth in (1, 2)}
        if not front.exists() or links[1] in front.read_bytes():
            return
        below = [page for page in folder.glob("*/*.html") if page.parent.name != "editions"]
        pages = [(f"{page.parent.name}/{page.name}", page, links[2]) for page in below]
        # The league's front page goes last, as the sign that the rest are done.
        pages += [(page.name, page, links[1]) for page in sorted(folder.glob("*.html"), key=front.__eq__)]
        parts.write(folder, ((name, new.join(LEAGUE_LINKS.split(page.read_bytes(), 1))) for name, page, new in pages))

    def write_front(self) -> None:
        folders, stamp = [self.root / league.name for league in self.owners], self.root / ".front"
        version = fingerprint(today(), *map(parts.version, folders)).encode()
        if stamp.exists() and stamp.read_bytes() == version and (self.root / "index.html").exists():
            return
        stamp.unlink(missing_ok=True)
        fronts = [json.loads((folder / FOR_THE_FRONT).read_bytes()) for folder in folders]
        slates = [one for front in fronts if (one := front["slate"]) and one["until"] >= str(today())]
        credits = dict.fromkeys(sport.credit for sport in self.owners.values())
        page = self.render(
            "front.html", "index.html", fronts=fronts, slates=slates, credits=credits, today=str(today())
        )
        entries = sorted((one for front in fronts for one in front["feed"]), key=lambda one: one["as_of"], reverse=True)
        files = {f"static/{path.name}": path.read_bytes() for path in (HERE / "static").iterdir()}
        # A script, and not JSON, which a page opened from disk may not fetch.
        files["static/names.js"] = b"".join((folder / "names.js").read_bytes() for folder in folders)
        files["feed.xml"] = self.render("feed.xml", "feed.xml", entries=entries[:IN_THE_FEED]).encode()
        parts.write(self.root, [*files.items(), ("index.html", page), (stamp.name, version)])

    def _links(self, root: str, current: League | None, alone: bool = False) -> str:
        """The archive links to its own league alone, so that it never changes."""
        leagues = [league for league in self.owners if league == current or not alone]
        links = []
        for league in leagues:
            shown = league.title if len(leagues) < 4 or len(league.name) > 5 else league.name.upper()
            marks = f'title="{escape(league.title)}"' + ' aria-current="true"' * (league == current)
            links.append(f'<a href="{root}{quote(league.name)}/index.html" {marks}>{escape(shown)}</a>')
        return f'<nav aria-label="Leagues">{" ".join(links)}</nav>'


@cache
def _code() -> list[str]:
    return [file_hash(path) for pattern in ("*.py", "templates/*", "static/*") for path in sorted(HERE.glob(pattern))]


@cache
def _templates(compiled: Path) -> "jinja2.Environment":
    import jinja2

    found = jinja2.Environment(
        loader=jinja2.FileSystemLoader(HERE / "templates"),
        bytecode_cache=jinja2.FileSystemBytecodeCache(str(compiled)),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    filters = (formats.figure, formats.chance, formats.long_day, formats.short_day, formats.clock, formats.arrow)
    found.filters |= {function.__name__: function for function in filters}
    found.globals |= {function.__name__: _safe(function) for function in (tiles.tile, tiles.causes, tiles.fixture)}
    return found


def _safe(function: Callable[..., str]) -> Callable[..., Markup]:
    """For one that does its own escaping."""
    return lambda *arguments, **named: Markup(function(*arguments, **named))
