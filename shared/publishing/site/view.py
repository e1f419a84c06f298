"""An edition, and the freshest forecast since, as pages show them."""

import re
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cache, cached_property
from typing import Any

import polars as pl

from shared.data.columns import with_defaults
from shared.data.names import fold
from shared.fingerprints import fingerprint
from shared.home import Home, today
from shared.publishing.editions import Edition
from shared.publishing.site import drawing, formats
from shared.publishing.site.content import Bracket, Row, Table, filled, grouped, settled, table
from shared.sport import Column, League, Sport

c = pl.col
MOST_ROWS = 400
MOVERS_FROM_TOP = 60
TREND_WEEKS = 26
GAME_EXTRAS = (
    *("start_time", "home_margin", "total", "home_points", "away_points", "home_out", "away_out", "draw_prob"),
    *("event", "round", "date_is_estimate"),
)
ALIKE_IN_THE_ARCHIVE = ("_read", "ranked", "rows", "causes", "odds", "odds_tables", "standings", "brackets", "seedings")


@cache
def slug(id_: str) -> str:
    """A file name that is safe on every system, whatever the id holds."""
    plain = re.sub(r"[^a-z0-9]+", "-", fold(id_)).strip("-")[:40]
    return plain if id_.isascii() and id_.isdigit() and len(id_) < 40 else f"{plain}-{fingerprint(id_)[:6]}".strip("-")


@dataclass(frozen=True)
class View:
    home: Home
    sport: Sport
    league: League
    edition: Edition
    forecast: Edition
    """The edition itself in the archive, and where no daily forecast is fresher."""
    archived: bool = False

    def of(self, edition: Edition) -> "View":
        """An edition as the archive shows it. If it is this one, what is alike in both is not worked out twice."""
        past = replace(self, edition=edition, forecast=edition, archived=True)
        if edition == self.edition == self.forecast:
            vars(past).update({name: getattr(self, name) for name in ALIKE_IN_THE_ARCHIVE})
        return past

    def table(self, name: str) -> pl.DataFrame:
        """The freshest that there is. It has no rows or columns if neither keeps it."""
        if name not in self._read:
            keeper = next((one for one in (self.forecast, self.edition) if one.has(name)), None)
            self._read[name] = keeper.table(name) if keeper else pl.DataFrame()
        return self._read[name]

    @cached_property
    def _read(self) -> dict[str, pl.DataFrame]:
        return {}

    def own(self, name: str, default: Any = ()) -> Any:
        """What the sport's `site` module adds under this name: a constant, or the result of a function of the view."""
        found = getattr(self._module, name, default)
        return found(self) if callable(found) else found

    @cached_property
    def _module(self) -> Any:
        return self.sport.module("site") if self.sport.has("site") else None

    @cached_property
    def tabs(self) -> list[str]:
        filled = {"games": self.week, "standings": self.standings, "odds": self.odds_tables, "bracket": self.brackets}
        if self.archived:
            return ["rankings", *(name for name in filled if filled[name])]
        filled |= {"leaders": self.leaders, "recaps": self.recapped.rows}
        return ["rankings", *(name for name in filled if filled[name]), "record", "model", "archive", "share"]

    @property
    def unfinished(self) -> str:
        findings = self.edition.manifest.get("findings", [])
        return " ".join(finding["detail"] for finding in findings if finding["check"] == "unfinished events")

    # Rankings

    @cached_property
    def ranked(self) -> pl.DataFrame:
        return self.edition.table("rankings")

    @cached_property
    def rows(self) -> list[Row]:
        """Those who have a page of their own."""
        return self.ranked.head(MOST_ROWS).to_dicts()

    @cached_property
    def slugs(self) -> dict[str, str]:
        return {row["id"]: slug(row["id"]) for row in self.rows}

    @cached_property
    def ranks(self) -> dict[str, int]:
        return dict(self.ranked.select("id", "rank").rows())

    @cached_property
    def columns(self) -> list[Column]:
        return filled(self.league.columns, self.ranked)

    @property
    def who(self) -> Column:
        return Column("name", self.league.competitor)

    @property
    def rankings(self) -> Table:
        trends = {} if self.archived else self.trends
        lead = [Column("rank", "#"), self.who, Column("movement", "Move", "move"), self.league.rating]
        cut = f"These are the first {MOST_ROWS} of {self.ranked.height:,}. The CSV has them all."
        return Table(
            "",
            [row | {"trend": trends.get(row["id"])} for row in self.rows],
            [*lead, *[Column("trend", "Trend")] * any(trends.values()), *self.columns],
            cut * (self.ranked.height > MOST_ROWS),
        )

    @cached_property
    def history(self) -> dict[str, list[tuple[date, float]]]:
        if not self.edition.has("rating_history"):
            return {}
        shown = self.edition.table("rating_history").filter(c("id").is_in(list(self.slugs)))
        return dict(shown.sort("date").select("id", "date", "rating").rows_by_key("id"))

    @cached_property
    def trends(self) -> dict[str, Any]:
        """Their heights stand for a common least range, so that a wobble does not look like a surge."""
        lines = {id_: [rating for _, rating in weeks[-TREND_WEEKS:]] for id_, weeks in self.history.items()}
        spans = sorted(max(line) - min(line) for line in lines.values())
        return {id_: drawing.sparkline(line, spans[len(spans) * 3 // 4] or 1) for id_, line in lines.items()}

    def movers(self, direction: int, most: int) -> list[Row]:
        near_top = pl.min_horizontal("rank", "previous_rank") <= MOVERS_FROM_TOP
        moved = self.ranked.filter(near_top, direction * c("movement") > 0)
        return moved.sort(-direction * c("movement"), "rank").head(most).to_dicts()

    @cached_property
    def causes(self) -> dict[str, list[Row]]:
        """Why each rating moved in the week, the largest cause first."""
        if not self.edition.has("movement"):
            return {}
        moved = self.edition.table("movement").filter(c("id").is_in(list(self.slugs)))
        decimals = len(formats.figure(0.0, self.change_style).partition(".")[2])
        moved = moved.filter(c("change").round(decimals) != 0)
        return grouped(moved.sort(-c("change").abs(), maintain_order=True).to_dicts(), "id")

    @cached_property
    def change_style(self) -> str:
        return "+" + self.league.rating.style.lstrip("+")

    # Games

    @cached_property
    def games(self) -> pl.DataFrame:
        """The forecast's, and the edition's beyond its reach. Past days are dropped if it reaches today."""
        games = self.forecast.table("predictions")
        if self.forecast != self.edition:
            reach = max([self.forecast.as_of + timedelta(days=13), *games["date"]])
            games = pl.concat(
                [games, self.edition.table("predictions").filter(c("date") > reach)], how="diagonal_relaxed"
            )
        if not self.archived and self.forecast.live and (games["date"] >= today()).any():
            games = games.filter(c("date") >= today())
        games = with_defaults(games, dict.fromkeys(GAME_EXTRAS))
        lost = 1 - c("home_team_prob_win") - c("draw_prob").fill_null(0)
        return games.with_columns(away_team_prob_win=lost.clip(0)).sort("date", maintain_order=True)

    @cached_property
    def week(self) -> list[Row]:
        """The next seven days that have games, each day's best first."""
        ahead = self.games.filter(c("date") < c("date").min() + timedelta(days=7)).to_dicts()
        for game in ahead:
            sides = [game["away_team_prob_win"], game["home_team_prob_win"], game["draw_prob"] or 0]
            game["away_share"], game["home_share"], game["draw_share"] = formats.shares(sides)
        return sorted(ahead, key=lambda game: (game["date"], self.billing(game)))

    @property
    def slate(self) -> list[Row]:
        """The next day's games, unless that is over a week off."""
        near = self.forecast.as_of + timedelta(days=7)
        return [game for game in self.week if game["date"] == self.week[0]["date"] <= max(near, today())]

    def billing(self, game: Row) -> int:
        unranked = 2 * len(self.ranks)
        return self.ranks.get(game["home_id"], unranked) + self.ranks.get(game["away_id"], unranked)

    def best_games(self, most: int) -> list[Row]:
        return sorted(sorted(self.week, key=self.billing)[:most], key=lambda game: game["date"])

    # Odds, and what the sport adds

    @cached_property
    def odds(self) -> pl.DataFrame:
        """Favourites first, by the last column."""
        odds = self.table("title_odds")
        columns = filled(self.league.title_odds, odds)
        if not any(column.style.endswith("%") for column in columns):
            return pl.DataFrame()
        order = [column.name for column in reversed(columns)]
        return settled(odds.sort(order, descending=True, nulls_last=True, maintain_order=True), self.league.title_odds)

    @cached_property
    def odds_tables(self) -> list[Table]:
        if self.odds.is_empty():
            return []
        return self.own("odds") or [table("", self.odds, [self.who, *self.league.title_odds], shaded=True)]

    @cached_property
    def standings(self) -> list[Table]:
        return self.own("standings")

    @cached_property
    def brackets(self) -> list[Bracket]:
        return self.own("brackets")

    @cached_property
    def seedings(self) -> list[Table]:
        """The tables under the brackets."""
        return [one for one in self.own("bracket_tables") if one.rows] if self.brackets else []

    @cached_property
    def leaders(self) -> list[Table]:
        return self.own("leaders")

    @cached_property
    def players(self) -> Table:
        """Those of a team sport who have a page."""
        return self.own("players", Table("", [], []))

    @cached_property
    def player_ids(self) -> set[str]:
        return set() if self.archived else {row["player_id"] for row in self.players.rows}

    @cached_property
    def recapped(self) -> Table:
        """The games that have a recap."""
        return self.own("recapped", Table("", [], []))
