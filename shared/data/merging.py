"""One row for each game, however many files list it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import date
from typing import Any

import polars as pl

from shared.data import set_aside
from shared.data.refusals import place
from shared.errors import PressboxError

c = pl.col
REPEAT = "the game is listed again"
CORRECTED = "its score is corrected by"
Row = dict[str, Any]


@dataclass
class _Game:
    row: Row
    """The row that is believed, unless a user's corrects it."""
    others: list[Row] = field(default_factory=list)

    @property
    def rows(self) -> list[Row]:
        return [self.row, *self.others]


def merge(
    rows: pl.DataFrame,
    typed: pl.Expr | bool = True,
    *,
    rematches: bool = True,
    item: pl.Expr = set_aside.MATCHUP,
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Each game once, in the order given, and the rows set aside.

    Of a feed's rows for one game, a result beats a fixture, and then the first is believed. A `typed` row is a
    user's own: its score replaces the feed's, while the feed's day, ground and ids stay. Only users list
    double-headers, and two of their files that disagree are an error. `rematches` says whether two teams may meet on
    consecutive days.
    """
    league = c("league") if "league" in rows and rows["league"].null_count() == 0 else pl.lit("")
    low_first = c("home_id") < c("away_id")
    scores = pl.when(low_first).then(pl.format("{}:{}", "home_score", "away_score"))
    result = scores.otherwise(pl.format("{}:{}", "away_score", "home_score"))
    if "forfeited_by" in rows:
        result = pl.when(c("forfeited_by").is_null()).then(result).otherwise(pl.lit("forfeit"))
    teams = pl.min_horizontal("home_id", "away_id"), pl.max_horizontal("home_id", "away_id")
    keys = rows.with_columns(typed=typed).select(
        *("date", "file", "row", "typed", "home_id", "home_score", "away_score"),
        index=pl.int_range(pl.len()),
        pair=pl.concat_str(league, *teams, separator="\n"),
        result=result,
        time=c("time") if "time" in rows else None,
    )
    apart = (c("pair") != c("pair").shift()) | (c("date").diff().dt.total_days() > 1)
    close = keys.sort("pair", "date").with_columns(spell=apart.fill_null(True).cum_sum())
    close = close.filter(pl.len().over("spell") > 1).sort("spell", "typed", c("result").is_null(), "index")
    fed_until = keys.filter(~c("typed"), c("result").is_not_null())["date"].max() or date.min

    def misdated(feed: Row, own: Row) -> bool:
        """Were it a second game, the feed would have it too."""
        return own["typed"] and not feed["typed"] and (not rematches or not feed["result"] or own["date"] <= fed_until)

    dropped: list[tuple[int, str | None]] = []
    changed = []
    for spell in close.rows_by_key("spell", named=True).values():
        for game in _games(spell, misdated):
            kept = game.row
            own = next((row for row in game.others if row["typed"] and row["result"]), None)
            reasons = {row["index"]: _why_not(row, kept) for row in game.others}
            if own and not kept["typed"] and own["result"] != kept["result"]:
                home, away = [own["home_score"], own["away_score"]][:: 1 if own["home_id"] == kept["home_id"] else -1]
                changed.append((kept["index"], home, away, own["file"], own["row"]))
                dropped.append((own["index"], None))
                del reasons[own["index"]]
                reasons[kept["index"]] = f"{CORRECTED if kept['result'] else 'its result is in'} {place(own)}"
            dropped += reasons.items()
    return _applied(rows, dropped, changed, item)


def _games(rows: list[Row], misdated: Callable[[Row, Row], bool]) -> list[_Game]:
    """Sort two teams' rows of consecutive days into games. The surest matches are made first."""
    games = list(_within_files(rows))
    for days, same_result in ((0, True), (1, True), (0, False), (1, False)):
        for game in list(games):
            for earlier in games[: games.index(game)]:
                a, b = earlier.row, game.row
                if abs((a["date"] - b["date"]).days) != days or _files(earlier) & _files(game):
                    continue
                if same_result:
                    alike = b["result"] and any(row["result"] == b["result"] for row in earlier.rows)
                else:
                    alike = misdated(a, b) if days else not _at_other_times(a, b) or not (a["result"] and b["result"])
                if alike:
                    earlier.others += game.rows
                    games.remove(game)
                    _refuse_disagreement(earlier)
                    break
    return games


def _within_files(rows: list[Row]) -> Iterator[_Game]:
    games: list[_Game] = []
    for row in rows:
        for game in games:
            first = game.row
            second_game = row["typed"] and (_at_other_times(first, row) or row["result"] not in (None, first["result"]))
            if (first["file"], first["date"]) == (row["file"], row["date"]) and not second_game:
                game.others.append(row)
                break
        else:
            games.append(_Game(row))
    yield from games


def _files(game: _Game) -> set[str]:
    return {row["file"] for row in game.rows}


def _at_other_times(a: Row, b: Row) -> bool:
    return a["file"] == b["file"] and bool(a["time"] and b["time"]) and a["time"] != b["time"]


def _refuse_disagreement(game: _Game) -> None:
    own = {row["result"]: row for row in game.rows if row["typed"] and row["result"]}
    if len(own) > 1:
        first, second, *_ = own.values()
        raise PressboxError(
            f"{place(first)} and {place(second)} give different scores for one game on {first['date']}. Delete the "
            "wrong row or file. If the teams played twice, list both games in one file."
        )


def _why_not(row: Row, kept: Row) -> str:
    return REPEAT if row["result"] in (None, kept["result"]) else f"another score for it is in {place(kept)}"


def _applied(
    rows: pl.DataFrame, dropped: list[tuple[int, str | None]], changed: list[tuple[Any, ...]], item: pl.Expr
) -> tuple[pl.DataFrame, pl.DataFrame]:
    indexed = rows.with_columns(index=pl.int_range(pl.len()))
    reasons = pl.DataFrame(dropped, {"index": pl.Int64, "why": pl.String}, orient="row")
    aside = set_aside.listed(indexed.join(reasons.drop_nulls(), on="index", maintain_order="left"), c("why"), item)
    columns = indexed.select("index", "home_score", "away_score", "file", "row").schema
    corrections = pl.DataFrame(changed, columns, orient="row")
    gone = reasons.join(corrections, on="index", how="anti")
    kept = indexed.join(gone, on="index", how="anti", maintain_order="left").update(corrections, on="index")
    return kept.drop("index"), aside
