"""One day's games, with our prices and the market's."""

from datetime import date

import polars as pl

from shared.data.build import stored_table
from shared.data.columns import with_defaults
from shared.evaluation.markets import american_odds, both_ways
from shared.home import Home, today
from shared.publishing.editions import Edition, find_forecast
from shared.sport import find_league

c = pl.col
GAME = ["date", "home_id", "away_id"]
OPTIONAL: dict[str, pl.DataType | type[pl.DataType]] = {
    "start_time": pl.Datetime(time_zone="UTC"),
    **dict.fromkeys(("draw_prob", "home_margin", "total", "home_points", "away_points"), pl.Float64),
    **dict.fromkeys(("home_out", "away_out"), pl.String),
}
MARKET = {
    "market_home_moneyline": american_odds(c("home_price")),
    "market_away_moneyline": american_odds(c("away_price")),
    "market_spread": c("home_spread"),
    "market_total": c("total"),
}


def slate(
    home: Home, league: str, day: date | None = None, team: str | None = None, as_of: date | None = None
) -> tuple[pl.DataFrame, Edition]:
    """The games of `day`, and the forecast that they come from: the last one up to that day.

    The default is the next day with games, from today if the forecast reaches that far, and else from its start.
    """
    sport, found = find_league(league, home)
    until = min(filter(None, (day, as_of)), default=None)
    edition = find_forecast(home, found.name, until, with_state=False)
    games = edition.table("predictions")
    start = today() if as_of is None and (games["date"] >= today()).any() else date.min
    if team:
        from shared.evaluation.pairings import league_names  # spares the plain slate NumPy's import

        names = league_names(find_forecast(home, found.name, until), found)
        games = games.filter(pl.any_horizontal(c("home_id", "away_id") == names.find(team)))
    games = games.filter(c("date") == (day or c("date").filter(c("date") >= start).min()))
    games = with_defaults(games, OPTIONAL)
    p_home, p_draw = c("home_team_prob_win"), c("draw_prob").fill_null(0)
    return _with_market(games, home, sport.name, found.name).sort("start_time", "home_team", nulls_last=True).select(
        "date", "start_time", "home_team", "away_team", "neutral", "home_team_prob_win", "draw_prob",
        american_odds(1 / p_home).alias("home_moneyline"),
        american_odds(1 / (1 - p_home - p_draw)).alias("away_moneyline"),
        (0 - c("home_margin")).alias("home_spread"),
        "total", "home_points", "away_points", "home_out", "away_out", *MARKET, "home_id", "away_id",
    ), edition  # fmt: skip


def _with_market(games: pl.DataFrame, home: Home, sport: str, league: str) -> pl.DataFrame:
    """Lines are kept apart from editions, which must not hold what came after them."""
    if not (stored := stored_table(home / "build" / sport, "market_lines")):
        return with_defaults(games, {name: pl.Int64 if "moneyline" in name else pl.Float64 for name in MARKET})
    lines = stored.read().filter(c("date").is_in(games["date"].implode()), league=league)
    quoted = both_ways(lines).unique(GAME, keep="last").select(*GAME, **MARKET)
    return games.join(quoted, on=GAME, how="left", maintain_order="left")
