"""The record and the back-test, as pages show them."""

from collections.abc import Mapping
from datetime import date

import polars as pl

from shared.evaluation.metrics import calibration
from shared.home import Home
from shared.publishing.reports import read_report, record_scores
from shared.publishing.site.content import Row, Table, grouped, in_use, table
from shared.publishing.site.formats import figure, long_day
from shared.sport import Column

c = pl.col
FEWEST_IN_A_BIN = 10
SCORES = (
    Column("games", "Games", ","),
    Column("accuracy", "Picks right", ".0%"),
    Column("log_loss", "Log loss", ".3f"),
    Column("margin_error", "Margin error", ".1f"),
    Column("total_error", "Total error", ".1f"),
)


def month_page(day: date) -> str:
    return f"record/{day:%Y-%m}.html"


def months(record: pl.DataFrame) -> dict[date, pl.DataFrame]:
    """Newest first."""
    if record.is_empty():
        return {}
    dated = record.with_columns(month=c("date").dt.month_start()).sort("date", descending=True, maintain_order=True)
    return {month: games for (month,), games in dated.partition_by("month", as_dict=True).items()}


def summary(record: pl.DataFrame, days_ahead: pl.DataFrame) -> Row:
    if record.is_empty():
        return {"kinds": [], "forecasts": 0, "games": 0}
    kinds = [_kind(games, days_ahead) for games in record.sort("kind", maintain_order=True).partition_by("kind")]
    # Two sides can meet twice on one day, so a game is counted as often as either kind has it.
    most = record.group_by("date", "a_id", "b_id", "kind").len().group_by("date", "a_id", "b_id").agg(c("len").max())
    return {"kinds": kinds, "forecasts": record.height, "games": most["len"].sum()}


def listed(games: pl.DataFrame, addresses: Mapping[tuple[bool, date, int], str]) -> Table:
    """Each graded forecast, with a link to where it was published."""
    rows = _from_the_winner(games).to_dicts()
    for row in rows:
        row["edition_link"] = addresses.get((row["daily"], row["edition"], row["revision"]))
    columns = [
        *(Column("date", "Date", "day"), Column("name", "Winner"), Column("loser", "Loser"), Column("score", "Score")),
        *(Column("given", "We gave it", ".0%"), Column("margin", "Margin", "+.1f"), Column("total", "Total", ".1f")),
        *(Column("edition", "Forecast of", "day"), Column("kind", "Kind")),
    ]
    note = "In a draw the home side stands first, and the chance is that of a draw." * games["drawn"].any()
    return Table("", rows, in_use(columns, rows), note)


def backtest(home: Home, league: str) -> Row:
    bins = read_report(home, league, "calibration").to_dicts()
    board = read_report(home, league, "scoreboard").to_dicts()
    champion = next((row for row in board if row["model"] == "champion"), None)
    gaps = ["champion", *["market"] * bool(champion and champion["priced_games"])]
    rows = [row | {"name": row["model"].replace("_", " "), "ours": row is champion} for row in board]
    for row in rows:
        for rival in gaps:
            gap = row[name := f"gap_to_{rival}"]
            known = row[f"{name}_se"] is not None and row["model"] != rival
            row[f"{name}_order"] = gap
            row[name] = f"{figure(gap, '+.4f')} \u00b1 {figure(row[f'{name}_se'], '.4f')}" if known else None
    columns = [Column("name", "Model"), SCORES[0], Column("log_loss", "Log loss", ".4f")]
    columns += [Column("accuracy", "Picks right", ".1%"), *(Column(f"gap_to_{one}", f"Gap to {one}") for one in gaps)]
    note = "The champion is the model that we publish. Models cover different games, so compare them by their gaps."
    return {
        "board": Table("Beside the other models", rows, columns, note),
        "champion": champion,
        "curves": grouped((point for point in bins if point["count"] >= FEWEST_IN_A_BIN), "model"),
    }


def _kind(games: pl.DataFrame, days_ahead: pl.DataFrame) -> Row:
    bins = calibration(games["p_a"], games["a_won"], width=0.1).filter(c("count") >= FEWEST_IN_A_BIN)
    weeks = record_scores(games.with_columns(week=c("date").dt.truncate("1w")), "week").reverse().to_dicts()
    for week in weeks:
        week |= {"week": long_day(week["week"]), "week_order": week["week"]}
    tables = [
        table("Week by week", pl.DataFrame(weeks, infer_schema_length=None), [Column("week", "Week of"), *SCORES])
    ]
    if days_ahead.height and (ahead := days_ahead.filter(kind=games["kind"][0])).height > 1:
        note = "Here every forecast counts, so a game can be in several rows."
        tables.append(table("By how early it was made", ahead, [Column("days_ahead", "Days ahead"), *SCORES], note))
    upsets = _from_the_winner(games).filter(~c("drawn"), c("given") < 1 - c("given") - c("p_draw"))
    return {
        "total": record_scores(games).row(0, named=True),
        "draws": bool(games["p_draw"].sum()),
        "tables": tables,
        "upsets": upsets.sort("given", "date").head(8).to_dicts(),
        "curves": {"champion": bins.to_dicts()} if bins.height else {},
    }


def _from_the_winner(games: pl.DataFrame) -> pl.DataFrame:
    first = c("a_won") | c("drawn")

    def side(a: str | pl.Expr, b: str | pl.Expr) -> pl.Expr:
        return pl.when(first).then(a).otherwise(b)

    return games.with_columns(
        name=side("a_name", "b_name"),
        loser=side("b_name", "a_name"),
        score=pl.format("{}\u2013{}", side("a_score", "b_score"), side("b_score", "a_score")),
        given=pl.when("drawn").then("p_draw").otherwise(side("p_a", 1 - c("p_a") - c("p_draw"))),
        margin=side("margin", -c("margin")),
    )
