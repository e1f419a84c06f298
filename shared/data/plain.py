"""The plain layouts, for anyone's own league or prices."""

import polars as pl

from shared.data.cells import BLANK_VALUES
from shared.data.layouts import Layout
from shared.data.names import fold
from shared.data.reading import read_all, row_error
from shared.data.sides import SIDES
from shared.evaluation.markets import decimal_odds

SIDE_ALIASES = {"home": ("home_team", "player_a", "player_1"), "away": ("away_team", "visitor", "player_b", "player_2")}
PRICES = {"home_odds": pl.String, "away_odds": pl.String, "home_spread": pl.Float64}
PRICE_ALIASES = {
    "home_odds": ("home_moneyline", "home_ml", "odds_a", "odds_1"),
    "away_odds": ("away_moneyline", "away_ml", "odds_b", "odds_2"),
    "home_spread": ("spread",),
}

RESULTS = Layout(
    "plain results",
    {"date": pl.Date, "home": pl.String, "away": pl.String, "home_score": pl.Int64, "away_score": pl.Int64},
    optional={"season": pl.Int64, "neutral": pl.Boolean, "league": pl.String},
    aliases=SIDE_ALIASES
    | {"home_score": ("home_points",), "away_score": ("away_points",), "neutral": ("neutral_site",)},
    filled=("date", "home", "away"),
)
ODDS = Layout(
    "plain odds",
    {"date": pl.Date, "home": pl.String, "away": pl.String},
    optional=PRICES | {"league": pl.String},
    aliases=SIDE_ALIASES | PRICE_ALIASES,
    any_of=("home_odds", "home_spread"),
    filled=("date", "home", "away"),
)


def read_results(source_files: pl.DataFrame, season_starts: int = 1) -> pl.DataFrame:
    """Plain results as games. A row without scores is a game still to be played.

    Ids are folded names, so that letter case and accents cannot split a team. Where the file gives no season, one
    begins with month `season_starts` and is named for the year in which it ends.
    """
    rows = read_all(source_files, RESULTS)
    spellings = pl.concat([rows["home"], rows["away"]]).rename("name").value_counts()
    names = spellings.sort("count", "name", descending=[True, False])["name"]
    ids = {name: fold(name) for name in names}
    commonest = {ids[name]: name for name in reversed(names.to_list())}
    date, scores = pl.col("date"), pl.col("home_score", "away_score")
    games = rows.select(
        "date",
        scores,
        "file",
        "row",
        league=pl.col("league").str.to_lowercase(),
        season=pl.coalesce("season", date.dt.year() + ((date.dt.month() >= season_starts) & (season_starts > 1))),
        neutral=pl.col("neutral").fill_null(False),
        home_id=pl.col("home").replace(ids),
        away_id=pl.col("away").replace(ids),
        home_team=pl.col("home").replace(ids).replace(commonest),
        away_team=pl.col("away").replace(ids).replace(commonest),
    )
    for fault, cause in (
        (pl.col("home_id") == pl.col("away_id"), "a team plays itself."),
        (pl.col("home_score").is_null() != pl.col("away_score").is_null(), "only one side has a score."),
        (pl.any_horizontal(scores < 0), "a score is negative."),
    ):
        if (faulty := games.filter(fault)).height:
            raise row_error(faulty, cause)
    return games.sort("date", "home_id", "away_id", "file", "row")


def once_each(games: pl.DataFrame) -> pl.DataFrame:
    """Drop repeated rows, and a fixture whose result is given too. Two scores on one day are a double-header."""
    fixture = ["league", "date", "home_id", "away_id"]
    played = pl.col("home_score").is_not_null()
    distinct = games.unique([*fixture, "home_score", "away_score"], keep="first", maintain_order=True)
    return distinct.filter(played | ~played.any().over(fixture))


def read_odds(source_files: pl.DataFrame) -> pl.DataFrame:
    """Plain odds, with `home_price` and `away_price` as decimal odds. An impossible one, such as 0, is null."""
    rows = read_all(source_files, ODDS)
    for column in ("home_odds", "away_odds"):
        odds = pl.col(column)
        words = odds.str.contains(r"[^-+\d.,]") & ~odds.str.to_lowercase().is_in([*BLANK_VALUES, "nl", "off"])
        if (faulty := rows.filter(words, decimal_odds(odds).is_null())).height:
            raise row_error(faulty, f"{column} is {faulty[column][0]!r}, not American, decimal or fractional odds.")
    prices = {f"{side}_price": decimal_odds(pl.col(f"{side}_odds")) for side in SIDES}
    return rows.with_columns(**prices).drop("home_odds", "away_odds")
