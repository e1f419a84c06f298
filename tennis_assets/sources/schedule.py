"""A user's own lists of what is to come: fixtures, and draws."""

import polars as pl

from shared.data.layouts import Layout
from shared.data.reading import read_all
from shared.data.refusals import row_error
from tennis_assets.matches.names import is_placeholder
from tennis_assets.sources.common import surface
from tennis_assets.sources.plain import OCCASION, TOUR, with_valid_conditions

c = pl.col

MOST_LINES = 256
_CONDITIONS = {**dict.fromkeys(("league", "event", "surface"), pl.String), "best_of": pl.Int64}
_ALIASES = {"league": ("tour",), "event": ("tournament",)}

FIXTURES = Layout(
    "tennis fixtures",
    {"date": pl.Date, "player_a": pl.String, "player_b": pl.String},
    optional={**_CONDITIONS, "round": pl.String},
    aliases={**_ALIASES, "player_a": ("player_1", "home"), "player_b": ("player_2", "away")},
    filled=("date", "player_a", "player_b"),
    usual_name="fixtures",
)
DRAW = Layout("tennis draw", {"player": pl.String}, {**_CONDITIONS, "date": pl.Date}, _ALIASES, filled=("player",))


def _bare(name: str) -> pl.Expr:
    """Draw sheets put seeds and entry codes in brackets beside the name: `[1] Ann Lee`, `Ann Lee (WC)`."""
    bare = c(name).str.replace_all(r"[\[(][^\])]*[\])]", "").str.strip_chars()
    return pl.when(bare == "").then(c(name).str.strip_chars("[]() ")).otherwise(bare)


def read_fixtures(source_files: pl.DataFrame) -> pl.DataFrame:
    return with_valid_conditions(read_all(source_files, FIXTURES)).select(
        "file", "row", "date", "best_of", **OCCASION, league=TOUR, a_name=_bare("player_a"), b_name=_bare("player_b")
    )


def draw_lines(rows: pl.DataFrame) -> pl.DataFrame:
    """Rows of the DRAW layout, a draw to each file. What one row says of the event holds for all."""
    lines = with_valid_conditions(rows).with_columns(
        c(*_CONDITIONS, "date").first(ignore_nulls=True).over("file"),
        line=pl.int_range(1, pl.len() + 1).over("file"),
        size=pl.len().over("file"),
        name=_bare("player"),
    )
    if (faulty := lines.filter(~c("size").is_in([2**n for n in range(1, MOST_LINES.bit_length())]))).height:
        rule = f"a power of two between 2 and {MOST_LINES}, byes included"
        raise row_error(
            faulty, f"a `player` column is a draw, whose lines number {rule}. This one has {faulty['size'][0]}."
        )
    bye = c("name").str.contains(r"(?i)^\W*bye\W*$")
    return lines.with_columns(
        league=TOUR,
        surface=surface(c("surface")),
        bye=bye,
        unfilled=~bye & (is_placeholder(c("name")) | c("name").str.contains(r"(?i)^(\W*(q|ll|wc)\d*)+[\W\d]*$")),
    )


def read_draws(source_files: pl.DataFrame) -> pl.DataFrame:
    saved = source_files.select("saved_on", file="name")
    return draw_lines(read_all(source_files, DRAW)).join(saved, on="file", how="left", maintain_order="left")
