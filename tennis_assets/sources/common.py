"""The one frame that every reader gives."""

import polars as pl

from shared.data.columns import with_defaults
from shared.data.refusals import refuse
from tennis_assets.matches.names import BY_NAME, by_value, slug
from tennis_assets.matches.rounds import STAGES
from tennis_assets.sides import SIDES

c = pl.col

SURFACES = {"hard": "hard", "clay": "clay", "grass": "grass", "carpet": "carpet", "greenset": "hard", "indoor": "hard"}
_PATH = c("file").first().str.to_lowercase()
TOUR_IN_PATH = pl.coalesce(
    _PATH.str.extract(r"(?:^|[^a-z])(atp|wta)[^/]*$"), _PATH.str.extract(r"(?:^|/)(atp|wta)/")
).over("file")


def raw_games(rows: pl.DataFrame, **columns: pl.Expr) -> pl.DataFrame:
    """`rows` and `columns` in the shape of `RawGames`. What a source lacks is null."""
    from tennis_assets.tables import RawGames  # reading a draw has no time to import the schemas

    rows, schema = rows.with_columns(**columns), RawGames.create_empty().schema
    refuse(rows, c("league").is_null(), "nothing says which tour this is. Put `atp` or `wta` in the file's name.")
    # Only a row that is already faulty, such as two spliced together, has numbers too large for their columns.
    return with_defaults(rows, schema).select(schema.names()).cast(schema, strict=False)


def both(**facts: tuple[pl.Expr, pl.Expr]) -> dict[str, pl.Expr]:
    """`rank=(a, b)` as `winner_rank=a, loser_rank=b`."""
    return {f"{side}_{fact}": value for fact, pair in facts.items() for side, value in zip(SIDES, pair, strict=True)}


def id_from_name(name: pl.Expr) -> pl.Expr:
    return by_value(name, lambda names: pl.Series([BY_NAME + slug(name) for name in names]))


def surface(text: pl.Expr) -> pl.Expr:
    return by_value(text, lambda texts: texts.str.to_lowercase().replace_strict(SURFACES, default=None))


def round_code(text: pl.Expr) -> pl.Expr:
    """`Quarter-finals`, `Round 2` or `Qualifying 1st Round` as QF, R2 or Q1. Any other round is a group match."""
    plain = text.str.to_uppercase().str.replace_all(r"[- ]|S$|^THE|ST\b|ND\b|RD\b|TH\b", "")
    number = plain.str.extract(r"(\d+)")
    code = (
        pl.when(plain.str.starts_with("QUALIF")).then("Q" + number.fill_null("1"))
        .when(text.str.contains(r"(?i)^(round( of)? \d+|\d\w\w round)$")).then("R" + number)
        .otherwise(plain.replace({"FINAL": "F", "SEMIFINAL": "SF", "QUARTERFINAL": "QF"}))
    )  # fmt: skip
    return pl.when(code.is_in(list(STAGES))).then(code).otherwise(pl.lit("RR"))


def positive(number: pl.Expr) -> pl.Expr:
    """Feeds write 0 or -1 for a number that they lack."""
    return pl.when(number > 0).then(number)
