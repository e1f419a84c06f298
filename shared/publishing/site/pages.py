"""Which pages the site has, and what goes on each."""

from collections.abc import Iterator, Sequence
from typing import Any

import jinja2
import polars as pl

from shared.evaluation.metrics import calibration
from shared.home import Home
from shared.publishing.editions import editions, find_edition
from shared.publishing.reports import read_report, record_scores
from shared.publishing.site import drawing, formats, share
from shared.publishing.site.view import View, slug
from shared.sport import League, Sport

FEWEST_IN_A_BIN = 10


class Site:
    def __init__(self, home: Home, published: Sequence[tuple[Sport, League]]) -> None:
        self.home, self.published = home, published
        self.templates = jinja2.Environment(
            loader=jinja2.PackageLoader("shared.publishing.site"),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self.templates.filters |= {
            function.__name__: function
            for function in (formats.figure, formats.long_day, formats.short_day, formats.arrow, slug)
        }
        self.templates.globals |= {
            "drawing": drawing,
            "leagues": [league for _, league in published],
            "simulated": home.simulated,
        }

    def front_page(self) -> bytes:
        views = [View(league, find_edition(self.home, league.name)) for _, league in self.published]
        credits = dict.fromkeys(sport.credit for sport, _ in self.published)
        return self._render("front", root="", view=None, views=views, credits=credits)

    def league_files(self, sport: Sport, league: League) -> Iterator[tuple[str, bytes]]:
        view = View(league, find_edition(self.home, league.name))
        archive = [View(league, edition) for edition in reversed(editions(self.home, league.name))]

        def page(path: str, template: str, **context: Any) -> tuple[str, bytes]:
            root = "../" * (path.count("/") + 1)
            return path, self._render(template, root=root, view=view, credits=[sport.credit], **context)

        yield page("index.html", "rankings")
        if view.week:
            yield page("games.html", "games")
        if view.odds:
            yield page("odds.html", "odds")
        yield page("model.html", "model", **self._model(league))
        record = read_report(self.home, league.name, "record")
        yield page("record.html", "record", records=[_graded(games) for games in _by_kind(record)])
        yield page("archive.html", "archive", archive=archive)
        yield page("share.html", "share", markdown=share.markdown(view))
        yield "top25.md", share.markdown(view).encode()
        yield "top25.png", share.image(view)
        for row in view.rows:
            if row["id"] in view.history:
                yield page(f"profiles/{slug(row['id'])}.html", "profile", row=row)
        for past in archive:
            edition = past.edition
            yield page(f"editions/{edition.as_of}.html", "edition", past=past)
            for name in edition.manifest["files"]:
                yield f"files/{edition.dated(name).name}", (edition.folder / name).read_bytes()

    def _model(self, league: League) -> dict[str, Any]:
        bins = read_report(self.home, league.name, "calibration").to_dicts()
        curves: dict[str, list] = {}
        for point in bins:
            if point["count"] >= FEWEST_IN_A_BIN:
                curves.setdefault(point["model"], []).append(point)
        board = read_report(self.home, league.name, "scoreboard").to_dicts()
        return {
            "board": board,
            "champion": next((row for row in board if row["model"] == "champion"), None),
            "curves": curves,
        }

    def _render(self, template: str, **context: Any) -> bytes:
        return self.templates.get_template(f"{template}.html").render(page=template, **context).encode()


def _by_kind(record: pl.DataFrame) -> list[pl.DataFrame]:
    return record.sort("kind", maintain_order=True).partition_by("kind") if record.height else []


def _graded(games: pl.DataFrame) -> dict[str, Any]:
    won = pl.col("a_won")
    results = games.select(
        "date",
        winner=pl.when(won).then("a_name").otherwise("b_name"),
        loser=pl.when(won).then("b_name").otherwise("a_name"),
        chance=pl.when(won).then("p_a").otherwise(1 - pl.col("p_a")),
    )
    bins = calibration(games["p_a"], games["a_won"], width=0.1).filter(pl.col("count") >= FEWEST_IN_A_BIN)
    return {
        "total": record_scores(games).row(0, named=True),
        "by_edition": record_scores(games, "edition").reverse().to_dicts(),
        "upsets": results.filter(pl.col("chance") < 0.5).sort("chance", "date").head(8).to_dicts(),
        "curves": {"champion": bins.to_dicts()},
    }
