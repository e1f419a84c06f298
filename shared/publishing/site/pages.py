"""Which pages a league has, what goes on each, and what each depends on."""

import json
from collections.abc import Iterable
from datetime import date
from functools import cached_property, partial
from typing import Any
from urllib.parse import quote

import polars as pl

from shared.fingerprints import file_hash, frame_hash
from shared.home import today
from shared.publishing.editions import Edition, editions, revisions
from shared.publishing.reports import read_report
from shared.publishing.site import drawing, grades, profiles, share, tiles
from shared.publishing.site.content import Row, grouped
from shared.publishing.site.frame import FOR_THE_FRONT, IN_THE_FEED, Site
from shared.publishing.site.markup import Markers, file_name, stem
from shared.publishing.site.parts import Files, Part
from shared.publishing.site.view import View, slug

OF_AN_EDITION = ("rankings", "games", "standings", "odds", "bracket")


class LeaguePages:
    def __init__(self, site: Site, view: View) -> None:
        self.site, self.view, self.home, self.name = site, view, view.home, view.league.name
        self.standing = editions(self.home, self.name)
        self.weekly, self.daily = revisions(self.home, self.name), revisions(self.home, self.name, daily=True)
        standing = set(self.standing)
        self.stems = {one: stem(one, one in standing) for one in (*self.weekly, *self.daily)}

    @cached_property
    def inputs(self) -> object:
        view, reports = self.view, sorted((self.home / "reports" / self.name).glob("*.parquet"))
        shown = [_version(view.edition), _version(view.forecast), view.games["date"].min(), view.recapped.rows]
        return shown, [*map(_version, self.stems)], [*map(file_hash, reports)]

    @cached_property
    def record(self) -> pl.DataFrame:
        return read_report(self.home, self.name, "record")

    @cached_property
    def months(self) -> dict[date, pl.DataFrame]:
        return grades.months(self.record)

    @cached_property
    def drawable(self) -> bool:
        return share.drawable(self.view)

    def parts(self) -> list[Part]:
        view = self.view
        edition = _version(view.edition)
        found = [
            Part(self.inputs, self._present),
            Part(("weekly", view.tabs, edition, view.recapped.rows), self._weekly),
            Part(("picture", edition), partial(share.png, view)),
        ]
        for one, name in self.stems.items():
            found.append(Part((_version(one), name), partial(self._downloads, one)))
        for one in self.weekly:
            siblings = {other: self.stems[other] for other in self.weekly if other.as_of == one.as_of}
            found.append(Part((_version(one), self.stems[one], *siblings.values()), partial(self._past, one, siblings)))
        for month, games in self.months.items():
            cited = {
                key: self.addresses.get(key) for key in sorted(set(games.select("daily", "edition", "revision").rows()))
            }
            found.append(Part((view.tabs, frame_hash(games), cited), partial(self._month, month, games)))
        return found

    @cached_property
    def addresses(self) -> dict[tuple[bool, date, int], str]:
        """Where each forecast can be seen: an edition's page, or a daily forecast's file."""
        return {
            (one.daily, one.as_of, one.revision): (
                file_name("game_level_predictions.csv", name) if one.daily else f"editions/{name}.html"
            )
            for one, name in self.stems.items()
        }

    def _page(self, path: str, template: str, view: View | None = None, **context: Any) -> tuple[str, str]:
        view = view or self.view
        to = Markers(view, "../" * path.count("/"), self.stems[view.edition])
        context |= {"view": view, "to": to, "credits": [view.sport.credit]}
        context["picture"] = not view.archived and self.drawable
        return path, self.site.render(f"{template}.html", f"{self.name}/{path}", view.league, **context)

    def _alike(self, folder: str, pages: Iterable[dict[str, str]]) -> Files:
        """Pages that differ only in what fills their holes."""
        pieces = self._page(f"{folder}/", "profile", hole="\0{}\0".format)[1].split("\0")
        holes = pieces[1::2]
        for page in pages:
            pieces[1::2] = [page[hole] for hole in holes]
            yield f"{folder}/{page['file']}", "".join(pieces)

    def _markers(self, here: str) -> Markers:
        return Markers(self.view, here, self.stems[self.view.edition])

    def _present(self) -> Files:
        """What a daily forecast or a result can change."""
        view = self.view
        for tab in view.tabs:
            if tab in (*OF_AN_EDITION, "leaders", "recaps"):
                yield self._page("index.html" if tab == "rankings" else f"{tab}.html", tab)
        graded = grades.summary(self.record, read_report(self.home, self.name, "days_ahead"))
        months = {grades.month_page(month): month for month in self.months}
        yield self._page("record.html", "record", months=months, **graded)
        if (record := self.home / "reports" / self.name / "record.csv").exists() or self.record.height:
            yield "files/record.csv", share.for_excel(record.read_bytes() if record.exists() else self.record)
        yield self._page("model.html", "model", **grades.backtest(self.home, self.name), **graded)
        dated = grouped(({"as_of": one.as_of, "one": one} for one in reversed(self.weekly)), "as_of")
        archive = {one: [row["one"] for row in dated[one.as_of]] for one in reversed(self.standing)}
        best = {one: one.table("rankings").head(5)["rank", "name"].rows() for one in self.standing}
        yield self._page(
            "archive.html", "archive", archive=archive, best=best, daily=self.daily[::-1], stems=self.stems
        )
        yield FOR_THE_FRONT, json.dumps(self._front(best))
        top = share.top(view)
        yield self._page(
            "share.html", "share", top=top, markdown=share.markdown(top), drawing=share.picture_address(view)
        )
        yield "top25.md", share.markdown(top)
        yield "top25.csv", share.csv(top)
        yield from self._alike("profiles", profiles.teams(self._markers("../"), self.record, self.standing))

    def _front(self, best: dict[Edition, list[tuple[int, str]]]) -> Row:
        view, to = self.view, self._markers(f"{quote(self.name)}/")
        macros: Any = self.site.templates.get_template("parts.html").module
        slate: Row | None = None
        if games := view.slate:
            day = games[0]["date"]
            slate = {"title": view.league.title, "date": str(day), "weekday": f"{day:%A}", "page": to.page("games")}
            slate |= {"games": [tiles.fixture(to, game) for game in games[:6]], "in_the_week": len(view.week)}
            slate["until"] = str(day if view.forecast.live and day >= today() else date.max)
        feed = [
            {"league": self.name, "title": view.league.title, "as_of": str(one.as_of), "live": one.live}
            | {"published_at": one.published_at.isoformat(), "best": best[one]}
            for one in self.standing[-IN_THE_FEED:]
        ]
        return {"slate": slate, "card": macros.card(to), "feed": feed}

    def _weekly(self) -> Files:
        view = self.view
        yield "names.js", self._names()
        yield from self._alike("players", profiles.players(self._markers("../")))
        for recap in view.own("recaps"):
            yield self._page(f"recaps/{slug(recap.id)}.html", "recap", recap=recap, chart=drawing.swings(recap))

    def _names(self) -> str:
        """For the search: each page's address, what it is, and its names with the shown one first."""
        view, folder = self.view, quote(self.name)
        others = (
            view.edition.table("spellings").select("id", "spelling").rows() if view.edition.has("spellings") else []
        )
        spellings = {row["id"]: [row["name"]] for row in view.rows}
        for id_, spelling in others:
            if spelling and id_ in spellings and spelling not in spellings[id_]:
                spellings[id_].append(spelling)
        pages = [(f"profiles/{view.slugs[id_]}", f"No. {view.ranks[id_]}", *names) for id_, names in spellings.items()]
        pages += [(f"players/{slug(row['player_id'])}", row["team"], row["player"]) for row in view.players.rows]
        return f"addNames({json.dumps([folder, view.league.title, pages], separators=(',', ':'))[1:-1]});\n"

    def _past(self, edition: Edition, siblings: dict[Edition, str]) -> Files:
        """One page has all its teams, and shows the one that is asked for: a page each would be too many."""
        view, name = self.view.of(edition), self.stems[edition]
        for tab in view.tabs:
            path = f"editions/{name}{'' if tab == 'rankings' else '-' + tab}.html"
            yield self._page(path, tab, view, siblings=siblings)
        teams = profiles.as_they_stood(Markers(view, "../", name))
        yield self._page(f"editions/{name}-teams.html", "teams", view, siblings=siblings, teams=teams)

    def _downloads(self, edition: Edition) -> Files:
        for name in edition.manifest["files"]:
            content = (edition.folder / name).read_bytes()
            yield file_name(name, self.stems[edition]), share.for_excel(content) if name.endswith(".csv") else content

    def _month(self, month: date, games: pl.DataFrame) -> Files:
        yield self._page(grades.month_page(month), "month", month=month, games=grades.listed(games, self.addresses))


def _version(edition: Edition) -> tuple:
    return edition.daily, edition.as_of, edition.revision, edition.manifest["content_sha256"], edition.published_at
