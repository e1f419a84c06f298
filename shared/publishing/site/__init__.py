"""The static site in `HOME/site/`. It is made from what is already published or stored, and needs no server."""

import polars as pl
from filelock import FileLock

from shared.home import Home
from shared.publishing.editions import find_edition, find_forecast
from shared.publishing.site import parts
from shared.publishing.site.frame import Site
from shared.publishing.site.pages import LeaguePages
from shared.publishing.site.view import View
from shared.sport import Sport


def write_site(home: Home, sport: Sport) -> pl.DataFrame:
    """Bring this sport's pages up to date, and any that are missing or of another design. Returns its front pages."""
    with FileLock(home / "build" / "site.lock"):
        site = Site(home)
        for league, owner in site.owners.items():
            folder, design = site.root / league.name, site.design(league)
            site.link_leagues(league)
            if owner.name == sport.name or not parts.version(folder).startswith(design):
                view = View(home, owner, league, find_edition(home, league.name), find_forecast(home, league.name))
                pages = LeaguePages(site, view)
                parts.update(folder, design, pages.inputs, pages.parts)
        if site.owners:
            site.write_front()
    mine = [league.name for league, owner in site.owners.items() if owner.name == sport.name]
    fronts = [str(site.root / name / "index.html") for name in mine]
    return pl.DataFrame({"league": mine, "page": fronts}, {"league": pl.String, "page": pl.String})
