"""What users type about a tournament: its field, their entries, and a pool's pick rates."""

from pathlib import Path

import polars as pl

from ncaa_assets.brackets.tournament import paired
from ncaa_assets.seasons import selection_sunday
from ncaa_assets.sources.naming import with_league
from shared.data.layouts import Layout
from shared.data.reading import read, read_all
from shared.data.refusals import find_ids, refuse, row_error
from shared.errors import PressboxError
from shared.publishing.editions import Edition

c = pl.col
ROUND_COLUMNS = [f"round{number}" for number in range(1, 7)]

FIELD = Layout(
    "tournament field",
    {"region": pl.String, "seed": pl.String, "team": pl.String},
    optional={"meets": pl.String, "league": pl.String, "season": pl.Int64},
    aliases={"team": ("name", "school", "team_name"), "meets": ("final_four", "plays"), "season": ("year",)},
    filled=("region", "seed", "team"),
)
PICK_RATES = Layout(
    "pick rates",
    {"team": pl.String} | dict.fromkeys(ROUND_COLUMNS, pl.Float64),
    aliases={"team": ("name", "school")} | {name: (f"r{name[-1]}",) for name in ROUND_COLUMNS},
    filled=("team", *ROUND_COLUMNS),
)
ENTRY = Layout(
    "bracket entry",
    {"round": pl.String, "pick": pl.String},
    optional={"entry": pl.String},
    aliases={"round": ("round_name",), "pick": ("team", "winner"), "entry": ("entrant", "bracket", "player")},
    filled=("round", "pick"),
)
ROUND_WORDS = {
    word: number
    for number, words in enumerate(
        (
            ("first round", "round of 64"),
            ("second round", "round of 32"),
            ("sweet 16", "sweet sixteen"),
            ("elite eight", "elite 8"),
            ("final four", "final 4"),
            ("final", "championship", "champion"),
        ),
        start=1,
    )
    for word in (str(number), *words)
}


def read_fields(files: pl.DataFrame) -> pl.DataFrame:
    """The fields among the source files. Until they are linked, a team's id is its name."""
    rows = read_all(files, FIELD)
    said = c("league", "season").forward_fill().backward_fill().over("file")
    rows = rows.with_columns(said)
    vague = c("league").is_null() | c("season").is_null()
    refuse(rows, vague, "a field among the source files needs league and season columns, such as ncaam and 2027.")
    return _field_rows(with_league(rows))


def read_field(edition: Edition, path: Path) -> pl.DataFrame:
    """One file may hold several leagues and seasons. Rows that name neither are taken as this edition's."""
    season, rows = edition.table("strengths")["season"][0], read(path, FIELD)
    if rows.is_empty():
        raise PressboxError(f"{path} has no teams.")
    said = rows.with_columns(c("league", "season").forward_fill().over("file"))
    said = with_league(said.with_columns(c("league").fill_null(edition.league), c("season").fill_null(season)))
    if (own := said.filter(league=edition.league, season=season)).is_empty():
        raise row_error(
            said, f"this field is for {said['league'][0]} {said['season'][0]}, not {edition.league} {season}."
        )
    field = _field_rows(own).with_columns(id=find_ids(own, ["team"], edition.names().find)["team"])
    field = field.with_columns(line=pl.lit(None, pl.String))
    return checked_field(field).join(edition.table("rankings").select("id", "name"), on="id", maintain_order="left")


def checked_field(field: pl.DataFrame) -> pl.DataFrame:
    """A field that makes a bracket, with `meets` filled in for every row if any row gives it."""
    where = f"{field['file'][0]}: the {field['season'][0]} field"
    refuse(field, c("id").is_null(), "this team is not in Division I that season.")
    refuse(field, ~c("id").is_first_distinct(), "this team is in the field twice.")
    refuse(field, pl.int_range(pl.len()).over("region", "seed") > 1, "a third team has this region and seed.")
    regions = field["region"].unique(maintain_order=True).to_list()
    if len(regions) != 4:
        raise PressboxError(f"{where} needs four regions, and has {len(regions)}: {', '.join(regions)}.")
    taken = set(field.select("region", "seed").rows())
    empty = [f"{region} {seed}" for region in regions for seed in range(1, 17) if (region, seed) not in taken]
    if empty:
        raise PressboxError(f"{where} has no team for {', '.join(empty[:6])}{'...' * (len(empty) > 6)}.")
    said = field.drop_nulls("meets")
    if said.is_empty():
        return field
    odd = ~c("meets").is_in(regions) | (c("meets") == c("region"))
    refuse(said, odd, "meets is {!r}, not one of the other regions.", "meets")
    whole = paired(field, said["region"][0], said["meets"][0])
    contradicted = f"this contradicts {said['region'][0]} meeting {said['meets'][0]} in the Final Four."
    refuse(field, field["meets"] != whole["meets"], contradicted)
    return whole


def _field_rows(rows: pl.DataFrame) -> pl.DataFrame:
    """Seeds as numbers, and one spelling for each region. `16a` and `16*` are 16."""
    number = c("seed").str.extract(r"(?i)^(?:#|no\.? ?)?(\d\d?)(?:[.,]0+|[ab*])?$").cast(pl.Int64)
    refuse(rows, ~number.is_between(1, 16).fill_null(False), "seed is {!r}, not a number from 1 to 16.", "seed")
    regions = c("region", "meets").str.to_titlecase().str.replace(r" Region(al)?$", "")
    return rows.with_columns(regions, seed=number, id="team", selection_sunday=selection_sunday(c("season")))


def read_entries(path: Path) -> pl.DataFrame:
    """A row for each pick, with its `round` counted from 1. Without an `entry` column, it is named for the file."""
    rows = read(path, ENTRY)
    if rows.is_empty():
        raise PressboxError(f"{path} has no picks.")
    words = c("round").str.to_lowercase().str.replace(r"^(round |r)?(\d)([.,]0+)?$", "$2")
    number = words.replace_strict(ROUND_WORDS, default=None, return_dtype=pl.Int64)
    refuse(rows, number.is_null(), "round is {!r}. Write 1 for the first round, up to 6 for the final.", "round")
    return rows.with_columns(c("entry").forward_fill().over("file").fill_null(path.name.split(".")[0]), round=number)
