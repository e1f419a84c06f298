"""A user's lines beside an edition's forecasts."""

from dataclasses import replace
from datetime import date
from pathlib import Path

import polars as pl

from shared.data import plain
from shared.data.layouts import Layout
from shared.data.reading import read, row_error
from shared.errors import PressboxError
from shared.evaluation import markets
from shared.home import Home
from shared.publishing.editions import Edition, find_edition
from shared.ratings.normal import normal_cdf
from shared.sport import find_league

USUAL_SPREAD_ODDS = "-110"
LINES: Layout = replace(
    plain.ODDS,
    name="lines",
    columns={"home": pl.String, "away": pl.String},
    optional={
        **plain.ODDS.optional,
        "date": pl.Date,
        "neutral": pl.Boolean,
        "surface": pl.String,
        "best_of": pl.Int64,
        "home_spread_odds": pl.String,
        "away_spread_odds": pl.String,
    },
    filled=("home", "away"),
)


def price_lines(
    home: Home, path: Path, league: str | None, as_of: date | None, kelly_fraction: float, cap: float
) -> tuple[pl.DataFrame, list[Edition]]:
    """A row for each side of each market in the file, and the editions that priced them."""
    lines = read(path, LINES).with_columns(league=pl.col("league").str.to_lowercase().fill_null(pl.lit(league)))
    if lines.is_empty():
        raise PressboxError(f"{path} has no lines below its header.")
    _refuse(lines, pl.col("league").is_null(), "no league is given. Add a league column, or pass --league.")
    used, sides = [], []
    for (name,), own in lines.group_by("league", maintain_order=True):
        used.append(find_edition(home, find_league(name)[1].name, as_of))
        forecasts = _forecast(used[-1], own)
        sides += _moneylines(forecasts) + _spreads(forecasts)
    p, price = pl.col("our_probability"), pl.col("price")
    fair = markets.fair_probability(price, pl.col("other_price"))
    table = pl.concat(sides).sort("row", "market", maintain_order=True)
    return table.select(
        "league", "date", "game", "market", "pick", "line", "price",
        fair_price=1 / fair,
        fair_probability=fair,
        our_probability=p,
        edge=p * price - 1,
        stake=(kelly_fraction * markets.kelly(p, price)).clip(upper_bound=cap),
    ), used  # fmt: skip


def _refuse(lines: pl.DataFrame, fault: pl.Expr, cause: str) -> None:
    if (faulty := lines.filter(fault)).height:
        raise row_error(faulty, cause)


def _forecast(edition: Edition, lines: pl.DataFrame) -> pl.DataFrame:
    sport, league = find_league(edition.league)
    if not sport.has("pricing"):
        raise PressboxError(f"{sport.title} cannot price games.")
    names = edition.names(league.competitor.lower(), partial=league.part_names)
    ids: dict[str, str] = {}
    for row, *spellings in lines.select("row", "home", "away").rows():
        try:
            ids |= {spelling: names.find(spelling) for spelling in spellings if spelling not in ids}
        except PressboxError as error:
            raise row_error(lines.filter(row=row), str(error)) from None
    pairings = lines.with_columns(a_id=pl.col("home").replace(ids), b_id=pl.col("away").replace(ids))
    _refuse(pairings, pl.col("a_id") == pl.col("b_id"), "both sides are the same.")
    _refuse(pairings, pl.all_horizontal(pl.col(plain.PRICES).is_null()), "it has neither odds nor a spread.")
    _refuse(
        pairings,
        pl.col("date") < edition.as_of,
        f"the edition of {edition.as_of} may know this game's result. Pass --as-of with an earlier date.",
    )
    scheduled = edition.table("predictions").select("date", a_id="home_id", b_id="away_id", listed_neutral="neutral")
    pairings = pairings.join(scheduled.unique(["date", "a_id", "b_id"]), ["date", "a_id", "b_id"], how="left")
    pairings = pairings.with_columns(
        pl.col("date").fill_null(edition.as_of),
        pl.col("surface").str.to_lowercase().fill_null("hard"),
        pl.col("best_of").fill_null(3),
        neutral=pl.coalesce("neutral", "listed_neutral", False),
        home=pl.col("a_id").replace(names.shown),
        away=pl.col("b_id").replace(names.shown),
    )
    asked = pairings.select("date", "a_id", "b_id", "neutral", "surface", "best_of")
    priced = sport.module("pricing").price(edition, asked)
    forecasts = pairings.hstack(priced.select(pl.col("^(p_a|margin|margin_sd)$")))
    _refuse(forecasts, pl.col("p_a").is_null(), "this edition cannot price that pairing.")
    return forecasts


def _moneylines(games: pl.DataFrame) -> list[pl.DataFrame]:
    games = games.filter(pl.col("home_odds").is_not_null() | pl.col("away_odds").is_not_null())
    return _both_sides(games, "moneyline", "home_odds", "away_odds", pl.col("p_a"), pl.lit(None, pl.Float64))


def _spreads(games: pl.DataFrame) -> list[pl.DataFrame]:
    games = games.drop_nulls("home_spread")
    if games.is_empty():
        return []
    if "margin_sd" not in games:
        raise row_error(games, "this league has no margin model, so spreads cannot be priced.")
    covers = pl.lit(pl.Series(normal_cdf((games["margin"] + games["home_spread"]) / games["margin_sd"])))
    games = games.with_columns(pl.col("home_spread_odds", "away_spread_odds").fill_null(USUAL_SPREAD_ODDS))
    return _both_sides(games, "spread", "home_spread_odds", "away_spread_odds", covers, pl.col("home_spread"))


def _both_sides(
    games: pl.DataFrame, market: str, home_odds: str, away_odds: str, p_home: pl.Expr, line: pl.Expr
) -> list[pl.DataFrame]:
    home_price, away_price = (markets.decimal_odds(pl.col(odds)) for odds in (home_odds, away_odds))
    for column, price in ((home_odds, home_price), (away_odds, away_price)):
        _refuse(games, price.is_null(), f"{column} is not American (-110), decimal (1.91) or fractional (10/11) odds.")
    _refuse(
        games,
        ~markets.overround(home_price, away_price).is_between(0.9, 1.25),
        f"{home_odds} and {away_odds} cannot be two sides of one market. Check their signs.",
    )
    return [
        games.select(
            "row", "league", "date",
            game=pl.format("{} v {}", "home", "away"),
            market=pl.lit(market), pick=pick, line=sign * line, price=price, other_price=other, our_probability=p,
        )
        for pick, sign, price, other, p in (
            ("home", 1, home_price, away_price, p_home),
            ("away", -1, away_price, home_price, 1 - p_home),
        )
    ]  # fmt: skip
