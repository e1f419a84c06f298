"""An edition as its pages show it."""

import re
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from typing import Any

import polars as pl

from shared.data.names import fold
from shared.fingerprints import fingerprint
from shared.publishing.editions import Edition
from shared.sport import Column, League

Row = dict[str, Any]
MOST_ROWS = 400
MOVERS_FROM_TOP = 60
TREND_WEEKS = 26


def slug(id_: str) -> str:
    """A file name that is safe on every system, whatever the id holds."""
    plain = re.sub(r"[^a-z0-9]+", "-", fold(id_)).strip("-")[:40]
    return plain if id_.isascii() and id_.isdigit() and len(id_) < 40 else f"{plain}-{fingerprint(id_)[:6]}".strip("-")


@dataclass(frozen=True)
class View:
    league: League
    edition: Edition

    @cached_property
    def ranked(self) -> pl.DataFrame:
        return self.edition.table("rankings")

    @cached_property
    def rows(self) -> list[Row]:
        return self.ranked.head(MOST_ROWS).to_dicts()

    @cached_property
    def ranks(self) -> dict[str, int]:
        return dict(self.ranked.select("id", "rank").rows())

    @property
    def columns(self) -> list[Column]:
        return _filled(self.league.columns, self.ranked)

    @cached_property
    def history(self) -> dict[str, list[tuple[date, float]]]:
        """For those who have a page of their own."""
        if not self.edition.has("rating_history"):
            return {}
        shown = self.edition.table("rating_history").filter(pl.col("id").is_in([row["id"] for row in self.rows]))
        groups = shown.sort("date").partition_by("id", as_dict=True)
        return {id_: rows.select("date", "rating").rows() for (id_,), rows in groups.items()}

    def trend(self, id_: str) -> list[float]:
        return [rating for _, rating in self.history.get(id_, [])[-TREND_WEEKS:]]

    @cached_property
    def trend_span(self) -> float:
        """The least range that a trend line's height stands for, so that a wobble does not look like a surge."""
        spans = sorted(max(trend) - min(trend) for trend in map(self.trend, self.history))
        return (spans[len(spans) * 3 // 4] if spans else 0) or 1

    def movers(self, direction: int) -> list[Row]:
        near_top = pl.min_horizontal("rank", "previous_rank") <= MOVERS_FROM_TOP
        moved = self.ranked.filter(near_top, direction * pl.col("movement") > 0)
        return moved.sort(-direction * pl.col("movement"), "rank").head(5).to_dicts()

    @cached_property
    def games(self) -> pl.DataFrame:
        return self.edition.table("predictions").sort("date", maintain_order=True)

    @cached_property
    def week(self) -> list[Row]:
        """The next seven days that have games, each day's best first."""
        ahead = self.games.filter(pl.col("date") < pl.col("date").min() + timedelta(days=7)).to_dicts()
        return sorted(ahead, key=lambda game: (game["date"], self.billing(game)))

    def billing(self, game: Row) -> int:
        return sum(self.ranks.get(game[side], 2 * len(self.ranks)) for side in ("home_id", "away_id"))

    def best_games(self, most: int) -> list[Row]:
        return sorted(sorted(self.week, key=self.billing)[:most], key=lambda game: game["date"])

    def games_of(self, id_: str) -> list[Row]:
        return self.games.filter((pl.col("home_id") == id_) | (pl.col("away_id") == id_)).head(6).to_dicts()

    @cached_property
    def odds_columns(self) -> list[Column]:
        return (
            _filled(self.league.title_odds, self.edition.table("title_odds")) if self.edition.has("title_odds") else []
        )

    @cached_property
    def odds(self) -> list[Row]:
        """Favourites first, by the last column."""
        if not self.odds_columns:
            return []
        order = [column.name for column in reversed(self.odds_columns)]
        return (
            self.edition.table("title_odds")
            .sort(order, descending=True, nulls_last=True, maintain_order=True)
            .to_dicts()
        )

    @property
    def winner(self) -> str | None:
        """Who has won the title, once that is settled."""
        return next((row["name"] for row in self.odds[:1] if row[self.odds_columns[-1].name] == 1), None)


def _filled(columns: tuple[Column, ...], table: pl.DataFrame) -> list[Column]:
    return [column for column in columns if column.name in table and table[column.name].count()]
