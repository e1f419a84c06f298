"""tennis-data.co.uk workbooks: main draws with match days and odds, and names such as `Del Potro J.M.`."""

import polars as pl

from shared.data.layouts import Layout
from shared.data.reading import read_all
from shared.data.refusals import refuse
from shared.evaluation.markets import market_probability
from tennis_assets.sources.common import both, id_from_name, positive, raw_games, surface

c = pl.col

SETS = range(1, 6)
BOOKS = ("PS", "BFE", "Avg", "B365")  # Pinnacle, and what stands in where its prices are missing
# These are checked after the file is recognised, or a workbook that lacked one would pass for plain results.
NEEDED = ("Location", "Tournament", "Surface", "Round")
COUNTS = ("WRank", "WPts", "LRank", "LPts")
GAMES = [f"{side}{n}" for side in "WL" for n in SETS]
PRICES = [f"{book}{side}" for book in BOOKS for side in "WL"]

# Numbers are read as text, so that `NR` for a rank or a stray letter in a price does not cost the result.
TENNIS_DATA = Layout(
    "tennis-data.co.uk workbook",
    {"Date": pl.Date, **dict.fromkeys(("Winner", "Loser"), pl.String)},
    optional=dict.fromkeys(
        ("ATP", "WTA", "Series", "Tier", "Comment", "Best of", *NEEDED, *COUNTS, *GAMES, *PRICES),
        pl.String,
    ),
    any_of=("ATP", "WTA"),
    filled=("Date", "Winner", "Loser"),
    lenient=True,
    day_first=True,
)

ROUNDS = {
    **{"1st round": "R1", "2nd round": "R2", "3rd round": "R3", "4th round": "R4"},
    **{"quarterfinals": "QF", "semifinals": "SF", "third place": "BR", "the final": "F"},
}
ENDINGS = {"wal": "W/O", "can": "W/O", "ret": "RET", "rrt": "RET", "awa": "DEF", "dis": "DEF"}


def read_tennis_data(source_files: pl.DataFrame) -> pl.DataFrame:
    rows = read_all(source_files, TENNIS_DATA)
    for column in NEEDED:
        refuse(rows, c(column).is_null().all().over("file"), f"a tennis-data.co.uk workbook needs a {column} column.")
    rows = rows.with_columns(
        c("Best of", *GAMES, *PRICES).str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    )
    series = pl.coalesce("Series", "Tier").str.to_lowercase()
    slam = series == "grand slam"
    men = c("ATP").is_not_null().any().over("file")
    # An event's number restarts each season, and its first matches can fall in the December before.
    event_id = pl.format("tennis-data:{}-{}", (c("Date") + pl.duration(days=10)).dt.year(), pl.coalesce("ATP", "WTA"))
    sets = [pl.format("{}-{}", *(c(f"{side}{n}").cast(pl.Int32) for side in "WL")) for n in SETS]
    ending = c("Comment").str.to_lowercase().str.head(3).replace_strict(ENDINGS, default=None)

    def price(side: str) -> pl.Expr:
        real = {book: market_probability(c(f"{book}W"), c(f"{book}L")).is_not_null() for book in BOOKS}
        return pl.coalesce(pl.when(real[book]).then(c(f"{book}{side}")) for book in BOOKS)

    return raw_games(
        rows,
        **both(
            id=(id_from_name(c("Winner")), id_from_name(c("Loser"))),
            name=(c("Winner"), c("Loser")),
            rank=(_count("WRank"), _count("LRank")),
            points=(_count("WPts"), _count("LPts")),
            odds=(price("W"), price("L")),
        ),
        league=pl.when(men).then(pl.lit("atp")).otherwise(pl.lit("wta")),
        source=pl.lit("tennis_data"),
        event_id=pl.coalesce(event_id, "Tournament"),
        event=pl.when(slam).then(c("Tournament").replace("French Open", "Roland Garros")).otherwise("Location"),
        level=pl.when(slam)
        .then(pl.lit("slam"))
        .when(series.str.contains("masters|1000|championships"))
        .then(pl.lit("masters"))
        .otherwise(pl.lit("tour")),
        surface=surface(c("Surface")),
        best_of=pl.when(slam & men).then(5).otherwise(c("Best of")),
        round=c("Round").str.to_lowercase().replace_strict(ROUNDS, default="RR"),
        date=c("Date"),
        exact=pl.lit(True),
        score=pl.concat_str(*sets, ending, separator=" ", ignore_nulls=True),
    )


def _count(column: str) -> pl.Expr:
    return positive(c(column).str.replace(r"[., ](\d{3})$", "$1").str.replace(",", ".").cast(pl.Float64, strict=False))
