"""A user's lines beside an edition's forecasts."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from shared.data import plain
from shared.data.layouts import Layout
from shared.data.reading import read
from shared.data.refusals import find_ids, refuse
from shared.errors import PressboxError
from shared.evaluation import markets
from shared.evaluation.pairings import OPTIONAL, league_names, price_pairings
from shared.home import Home
from shared.publishing.editions import Edition, find_forecast
from shared.ratings.margins import cover_chances, over_chances
from shared.sport import League, Sport, find_league

c = pl.col
LineChances = Callable[[pl.DataFrame, str, np.ndarray], tuple[np.ndarray, np.ndarray]]
USUAL_ODDS = "-110"
SPREAD_ODDS, TOTAL_ODDS = ("home_spread_odds", "away_spread_odds"), ("over_odds", "under_odds")
LINES: Layout = replace(
    plain.ODDS,
    name="lines",
    columns={"home": pl.String, "away": pl.String},
    optional={
        **plain.ODDS.optional,
        **OPTIONAL,
        **dict.fromkeys(("draw_odds", *SPREAD_ODDS, *TOTAL_ODDS), pl.String),
        "total": pl.Float64,
    },
    any_of=("home_odds", "home_spread", "total"),
    filled=("home", "away"),
)


class Priced(NamedTuple):
    bets: pl.DataFrame
    """A row for each side of each market."""
    editions: list[Edition]
    notes: list[str]


class Side(NamedTuple):
    pick: pl.Expr
    odds: str
    chance: pl.Expr
    line: pl.Expr = pl.lit(None, pl.Float64)


def price_lines(
    home: Home, path: Path, league: str | None, as_of: date | None, kelly_fraction: float, cap: float
) -> Priced:
    lines = read(path, LINES).rename({"total": "total_line"}).with_row_index("place")
    stated = find_ids(lines, ["league"], lambda name: find_league(name, home)[1].name)["league"]
    lines = lines.with_columns(stated.fill_null(pl.lit(league)).str.to_lowercase())
    if lines.is_empty():
        raise PressboxError(f"{path} has no lines below its header.")
    refuse(lines, c("league").is_null(), "no league is given. Add a league column, or pass --league.")
    nothing = pl.all_horizontal(c("home_odds", "away_odds", "home_spread", "total_line").is_null())
    refuse(lines, nothing, "it has neither odds nor a spread nor a total.")
    refuse(lines, c("total_line") <= 0, "a total must be above 0.")
    used, sides, notes = [], [], []
    for (name,), own in lines.group_by("league", maintain_order=True):
        sport, found = find_league(name, home)
        edition = find_forecast(home, found.name, as_of)
        games = _forecast(sport, found, edition, own)
        chances = partial(getattr(sport.module("pricing"), "line_chances", line_chances), edition)
        totals = _totals(games, chances)
        sides += _moneylines(games) + _spreads(games, chances) + totals
        used.append(edition)
        notes += [f"{a} v {b} is scheduled at {b}." for a, b in games.filter("b_at_home").select("home", "away").rows()]
        if totals[0].height < games["total_line"].count():
            notes.append(f"{edition.label} has no forecast of totals, so they are not priced.")
    p, push, price = c("our_probability"), c("push"), c("price")
    bets = pl.concat(sides).sort("place", maintain_order=True)
    if bets.is_empty():
        raise PressboxError(f"{path} has nothing that can be priced. {' '.join(notes)}")
    return Priced(bets.select(
        "league", "date", "game", "market", "pick", "line", "price",
        fair_price=1 / c("fair_probability"),
        fair_probability="fair_probability",
        our_probability=p,
        push=push,
        edge=p * price + push - 1,
        stake=(kelly_fraction * markets.kelly(p / (1 - push), price)).clip(upper_bound=cap),
    ), used, notes)  # fmt: skip


def _forecast(sport: Sport, league: League, edition: Edition, lines: pl.DataFrame) -> pl.DataFrame:
    refuse(
        lines,
        c("date") < edition.as_of,
        f"the edition of {edition.as_of} may know this game's result. Pass --as-of with an earlier date.",
    )
    games = price_pairings(sport, edition, league_names(edition, league), lines)
    refuse(games, c("a_id") == c("b_id"), "both sides are the same.")
    refuse(games, c("p_a").is_null(), "this edition cannot price that pairing.")
    return games.with_columns(league=pl.lit(league.name), p_draw=c("p_draw") if "p_draw" in games else 0.0)


def _moneylines(games: pl.DataFrame) -> list[pl.DataFrame]:
    """Without a price on the draw, it returns the stake."""
    games = games.filter(c("home_odds").is_not_null() | c("away_odds").is_not_null())
    sides = [Side(c("home"), "home_odds", c("p_a")), Side(c("away"), "away_odds", 1 - c("p_a") - c("p_draw"))]
    two_way, draw = c("draw_odds").is_null(), Side(pl.lit("Draw"), "draw_odds", c("p_draw"))
    refuse(games, ~two_way & (c("p_draw") == 0), "this league has no forecast of draws, so draw_odds cannot be priced.")
    return [
        *_market(games.filter(two_way).with_columns(push="p_draw"), "moneyline", *sides),
        *_market(games.filter(~two_way).with_columns(push=0.0), "moneyline", *sides, draw),
    ]


def _spreads(games: pl.DataFrame, chances: LineChances) -> list[pl.DataFrame]:
    games = _at_line(games, "spread", "home_spread", chances).with_columns(c(SPREAD_ODDS).fill_null(USUAL_ODDS))
    refuse(games, c("beats_line").is_nan(), "this league has no margin model, so spreads cannot be priced.")
    return _market(
        games,
        "spread",
        Side(c("home"), "home_spread_odds", c("beats_line"), c("home_spread")),
        Side(c("away"), "away_spread_odds", 1 - c("beats_line") - c("push"), -c("home_spread")),
    )


def _totals(games: pl.DataFrame, chances: LineChances) -> list[pl.DataFrame]:
    games = _at_line(games, "total", "total_line", chances).with_columns(c(TOTAL_ODDS).fill_null(USUAL_ODDS))
    return _market(
        games.drop_nans("beats_line"),
        "total",
        Side(pl.lit("Over"), "over_odds", c("beats_line"), c("total_line")),
        Side(pl.lit("Under"), "under_odds", 1 - c("beats_line") - c("push"), c("total_line")),
    )


def line_chances(
    edition: Edition, games: pl.DataFrame, market: str, lines: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The chances of beating each line and of a push, or NaN. A sport's pricing may have a function like this."""
    if market == "total" and "total_sd" in games:
        return over_chances(games["total"].to_numpy(), games["total_sd"].to_numpy(), lines)
    if market == "spread" and "margin_sd" in games:
        return cover_chances(games, lines, edition.table("margin_shape") if edition.has("margin_shape") else None)
    return lines * np.nan, lines * np.nan


def _at_line(games: pl.DataFrame, market: str, line: str, chances: LineChances) -> pl.DataFrame:
    """A quarter line, such as 2.25, is half a bet on each of its neighbours."""
    games = games.drop_nulls(line)
    if games.is_empty():
        return games.with_columns(beats_line=0.0, push=0.0)
    halves = 2 * games[line].to_numpy()
    beats_line, push = np.mean([chances(games, market, to_half(halves) / 2) for to_half in (np.floor, np.ceil)], axis=0)
    return games.with_columns(beats_line=beats_line, push=push)


def _market(games: pl.DataFrame, market: str, *sides: Side) -> list[pl.DataFrame]:
    games = games.with_columns(markets.decimal_odds(c(side.odds)).alias(side.odds) for side in sides)
    prices = [c(side.odds) for side in sides]
    for side, price in zip(sides, prices, strict=True):
        refuse(
            games, price.is_null(), f"{side.odds} is not American (-110), decimal (1.91) or fractional (10/11) odds."
        )
    overround = pl.sum_horizontal(1 / price for price in prices)
    unsound, named = ~overround.is_between(0.9, 1.25), " and ".join(side.odds for side in sides)
    if market == "moneyline" and len(sides) == 2:
        refuse(games, (overround < 0.97) & (c("push") > 0), f"{named} leave room for a draw. Add draw_odds.")
    refuse(
        games,
        unsound,
        f"{named} cannot be {'two' if len(sides) == 2 else 'three'} sides of one market. Check their signs.",
    )
    return [
        games.select(
            "place", "league", "date", "push",
            game=pl.format("{} v {}", "home", "away"), market=pl.lit(market), pick=side.pick, line=side.line,
            price=price, fair_probability=1 / price / overround, our_probability=side.chance,
        )
        for side, price in zip(sides, prices, strict=True)
    ]  # fmt: skip
