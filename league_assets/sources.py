"""The files of a league of one's own, and which league each belongs to."""

import polars as pl

from league_assets.finding import objection
from shared.data import plain
from shared.data.inputs import REFUSED
from shared.data.layouts import Layout
from shared.data.reading import TAB, read_all
from shared.data.refusals import row_error
from shared.errors import PressboxError
from shared.sport import Sport

c = pl.col
RESULTS = ("win", "draw", "loss")
RULES = Layout(
    "points rules",
    {"points_for_win": pl.Float64},
    optional={"points_for_draw": pl.Float64, "points_for_loss": pl.Float64},
    aliases={f"points_for_{result}": (f"points_for_a_{result}", f"{result}_points") for result in RESULTS},
    filled=("points_for_win",),
    reference=True,
)
LAYOUTS = (plain.RESULTS, plain.ODDS, RULES)


def by_league(source_files: pl.DataFrame, sport: Sport) -> dict[str, pl.DataFrame]:
    """Files by the folder that they are in, whatever it is called. A file in none stands for itself."""
    # In a built-in sport's folder, a file was the men's unless its name said otherwise.
    names = [league.name for league in sport.leagues] or [""]
    by_name = pl.when(c("name").str.contains("(?i)women|wbb|ncaaw")).then(pl.lit(names[-1])).otherwise(pl.lit(names[0]))
    groups = source_files.with_columns(c("league").fill_null(by_name)).partition_by("league", as_dict=True)
    return {str(name): files for (name,), files in groups.items()}


def is_loose(files: pl.DataFrame) -> bool:
    """Whether this is a file between the leagues' folders."""
    return files["name"][0].partition(TAB)[0].removeprefix("inbox/") == files["league"][0]


def check_folder(name: str, files: pl.DataFrame, sport: Sport) -> None:
    """Raise what is wrong with a league's name, or with its files as a whole."""
    names = [league.name for league in sport.leagues]
    if name not in names:
        if is_loose(files):
            raise PressboxError("it is in no league's folder. Move it to leagues/NAME/, named for its league.")
        raise PressboxError(objection(name, names) or "the folder is new. Run again.")
    if refused := files.filter(c("note").str.starts_with(REFUSED))["note"].to_list():
        raise PressboxError(refused[0].removeprefix(REFUSED))
    if plain.RESULTS.name not in files["layout"]:
        notes = (f" {file}: {note}." for file, note in files.drop_nulls("note").select("name", "note").rows())
        raise PressboxError(f"its folder has no results.{''.join(notes)}")


def read_rules(files: pl.DataFrame) -> pl.DataFrame:
    """No row, or one with the points for a `win`, a `draw` and a `loss`."""
    rows = read_all(files, RULES).rename({f"points_for_{result}": result for result in RESULTS})
    rows = rows.with_columns(c("loss").fill_null(0))
    if rows.height > 1:
        raise row_error(rows[1:], "a league has one row of rules, and this is a second.")
    if rows.filter((c("win") <= c("loss")) | ~c("draw").is_between("loss", "win")).height:
        raise row_error(rows, "a win must be worth more than a loss, and a draw something between them.")
    return rows
