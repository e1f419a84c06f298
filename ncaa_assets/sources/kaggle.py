"""The files of Kaggle's March Machine Learning Mania. Men's and women's have the same columns."""

from datetime import timedelta

import polars as pl

from ncaa_assets import MEN, WOMEN
from ncaa_assets.boxes import STATS, swap_sides
from ncaa_assets.seasons import CONFERENCE, POSTSEASON, REGULAR, selection_sunday
from shared.data import set_aside
from shared.data.layouts import Layout
from shared.data.reading import read_all
from shared.data.refusals import refuse
from shared.errors import PressboxError

c = pl.col
SOURCE = "kaggle"
SELECTION_DAY = 132
EARLIEST_CONFERENCE_TOURNAMENT_DAY = 119
STEMS = ("FGM", "FGA", "FGM3", "FGA3", "FTM", "FTA", "OR", "DR", "Ast", "TO", "Stl", "Blk", "PF")
BOX = {
    f"{letter}{stem}": f"{side}_{stat}"
    for letter, side in (("W", "home"), ("L", "away"))
    for stem, stat in zip(STEMS, STATS, strict=True)
}


def _layout(name: str, numbers: str, texts: str = "", **optional: type[pl.DataType]) -> Layout:
    columns = dict.fromkeys(numbers.split(), pl.Int64) | dict.fromkeys(texts.split(), pl.String)
    return Layout(f"Kaggle {name}", columns, optional, filled=list(columns), reference=name != "results")


RESULTS = _layout(
    "results", "Season DayNum WTeamID WScore LTeamID LScore", "WLoc", NumOT=pl.Int64, **dict.fromkeys(BOX, pl.Int64)
)
CONFERENCE_GAMES = _layout("conference tournaments", "Season DayNum WTeamID LTeamID", "ConfAbbrev")
TEAMS = _layout("teams", "TeamID", "TeamName")
SPELLINGS = _layout("spellings", "TeamID", "TeamNameSpelling")
MEMBERS = _layout("team conferences", "Season TeamID", "ConfAbbrev")
CONFERENCES = _layout("conferences", "", "ConfAbbrev Description")
SEEDS = _layout("seeds", "Season TeamID", "Seed")
SLOTS = _layout("slots", "Season", "Slot StrongSeed WeakSeed")
SEASONS = Layout(
    "Kaggle seasons",
    {"Season": pl.Int64, "DayZero": pl.Date},
    {f"Region{letter}": pl.String for letter in "WXYZ"},
    filled=("Season", "DayZero"),
    day_first=False,
    reference=True,
)
# The rest of the download, declared so that it draws no warnings.
UNUSED = [
    _layout("round slots", "GameRound", "Seed GameSlot"),
    _layout("game cities", "Season DayNum WTeamID LTeamID CityID"),
    _layout("cities", "CityID", "City"),
    _layout("coaches", "Season TeamID", "CoachName"),
    _layout("ordinals", "Season TeamID OrdinalRank"),
    _layout("secondary tournament teams", "Season TeamID", "SecondaryTourney"),
    _layout("submission", "", "ID Pred"),
]
LAYOUTS = [RESULTS, CONFERENCE_GAMES, TEAMS, SPELLINGS, MEMBERS, CONFERENCES, SEEDS, SLOTS, SEASONS, *UNUSED]


def read_games(files: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Each result once, and the repeats. The host is first or else the lower id, as Kaggle's order tells who won."""
    rows = read_all(files, RESULTS).with_columns(c("WLoc").str.to_uppercase(), league=_league("WTeamID"))
    _require_whole_boxes(rows)
    rows = rows.with_columns(c(BOX).cast(pl.Int16, strict=False))
    refuse(rows, ~c("WLoc").is_in(["H", "A", "N"]), "WLoc is {!r}, not H, A or N.", "WLoc")
    # A detailed file repeats the compact one.
    result = pl.struct("Season", "DayNum", "WTeamID", "WScore", "LTeamID", "LScore").hash()
    boxed_first = rows.select(result=result, unboxed=c("WFGA").is_null()).with_row_index().sort("unboxed", "index")
    first = boxed_first.select(c("result").is_first_distinct().sort_by("index")).to_series()
    item = pl.format("{} beat {} in {}", "WTeamID", "LTeamID", "Season")
    repeats = set_aside.listed(rows.drop(BOX).filter(~first), "another of Kaggle's files has this result", item)
    rows = rows.filter(first)
    games = _with_selection_sunday(_with_stage(rows, files), files).select(
        *(c(column).alias(name) for column, name in BOX.items()),
        *("league", "stage", "file", "row", "WLoc"),
        source=pl.lit(SOURCE),
        season="Season",
        date=c("sunday") + pl.duration(days=c("DayNum") - SELECTION_DAY),
        home_id="WTeamID",
        away_id="LTeamID",
        home_score="WScore",
        away_score="LScore",
        neutral=c("WLoc") == "N",
        overtimes=c("NumOT").fill_null(0),
        problem=pl.when(c("WScore") <= c("LScore")).then(pl.lit("the winner did not outscore the loser")),
    )
    return swap_sides(games, (c("WLoc") == "A") | (c("neutral") & (c("home_id") > c("away_id")))), repeats


def read_teams(files: pl.DataFrame, games: pl.DataFrame) -> pl.DataFrame:
    """Each season's teams. Kaggle lists Division I alone."""
    titles = read_all(files, CONFERENCES).unique("ConfAbbrev", keep="last").select("ConfAbbrev", "Description")
    members = read_all(files, MEMBERS).join(titles, on="ConfAbbrev", how="left", maintain_order="left")
    short = c("Description").str.replace(r" Conference$", "")
    listed = members.select(season="Season", id="TeamID", conference=pl.coalesce(short, "ConfAbbrev"))
    playing = [games.select("season", id=side) for side in ("home_id", "away_id")]
    teams = pl.concat([listed, *playing], how="diagonal").unique(["season", "id"], keep="first")
    names = read_all(files, TEAMS).unique("TeamID", keep="last").select(id="TeamID", name="TeamName")
    return teams.join(names, on="id", how="left").with_columns(
        league=_league("id"),
        source=pl.lit(SOURCE),
        name=pl.coalesce("name", pl.format("Team {}", "id")),
        division_one=True,
    )


def read_spellings(files: pl.DataFrame) -> pl.DataFrame:
    names = read_all(files, TEAMS).select(id="TeamID", spelling="TeamName")
    rows = pl.concat([names, read_all(files, SPELLINGS).select(id="TeamID", spelling="TeamNameSpelling")])
    return rows.with_columns(league=_league("id"), source=pl.lit(SOURCE))


def read_fields(files: pl.DataFrame) -> pl.DataFrame:
    """Seeds such as `X16a`. By Kaggle's lettering, region W meets X and Y meets Z."""
    seeds = read_all(files, SEEDS).with_columns(line=_label("Seed"), league=_league("TeamID"))
    odd = ~c("line").str.contains(r"^[W-Z](0[1-9]|1[0-6])[ab]?$")
    refuse(seeds, odd, "Seed is {!r}, not one such as W01 or X16a.", "Seed")
    # Only its name tells a women's seasons file from a men's.
    womens = c("file").str.contains(r"(?i)(^|/)W[^/]*$")
    seasons = read_all(files, SEASONS).with_columns(league=pl.when(womens).then(pl.lit(WOMEN)).otherwise(pl.lit(MEN)))
    titles = seasons.unique(["league", "Season"], keep="last").select("league", "Season", "^Region.$")
    seeds = seeds.unique(["Season", "line", "TeamID"], keep="first", maintain_order=True)
    seeds = _with_selection_sunday(seeds, files).join(titles, on=["league", "Season"], how="left")

    def region(letter: pl.Expr) -> pl.Expr:
        title = pl.coalesce(pl.when(letter == each).then(f"Region{each}") for each in "WXYZ")
        title = title.str.replace_all(r"([a-z])([A-Z\d])", "$1 $2")
        return pl.when(~title.str.contains(r"^(TBD|NA)\d$")).then(title).otherwise(letter)

    letter = c("line").str.head(1)
    return seeds.select(
        *("league", "line", "file", "row"),
        source=pl.lit(SOURCE),
        season="Season",
        id="TeamID",
        seed=c("line").str.slice(1, 2).cast(pl.Int64),
        region=region(letter),
        meets=region(letter.replace(list("WXYZ"), list("XWZY"))),
        selection_sunday="sunday",
    )


def read_slots(files: pl.DataFrame, fields: pl.DataFrame) -> pl.DataFrame:
    """Each league's games by slot. A file's slots belong to the league whose seeds they hold."""
    rows = read_all(files, SLOTS).select(
        "file", season="Season", slot=_label("Slot"), strong=_label("StrongSeed"), weak=_label("WeakSeed")
    )
    lines = {key: set(field["line"]) for key, field in fields.group_by("league", "season")}
    found = {}
    for (_, season), slots in rows.group_by("file", "season", maintain_order=True):
        for league in (MEN, WOMEN):
            if lines.get((league, season)) == {*slots["strong"], *slots["weak"]} - {*slots["slot"]}:
                found[league, season] = slots.with_columns(league=pl.lit(league))
    return pl.concat([rows.clear().with_columns(league=pl.lit("")), *found.values()])


def _league(team: str) -> pl.Expr:
    return pl.when(c(team) >= 3000).then(pl.lit(WOMEN)).otherwise(pl.lit(MEN))


def _label(column: str) -> pl.Expr:
    """Upper case, but for a play-in team's letter."""
    return c(column).str.to_uppercase().str.replace(r"(\d)A$", "${1}a").str.replace(r"(\d)B$", "${1}b")


def _require_whole_boxes(rows: pl.DataFrame) -> None:
    start = 0
    for length, file in rows["file"].rle().struct.unnest().rows():
        counts, start = [column.count() for column in rows[start : start + length, list(BOX)]], start + length
        if any(counts) and not all(counts):
            lacking = ", ".join(column for column, count in zip(BOX, counts, strict=True) if not count)
            raise PressboxError(f"{file} lacks a column that Kaggle's detailed results need: {lacking}.")


def _with_selection_sunday(rows: pl.DataFrame, files: pl.DataFrame) -> pl.DataFrame:
    zeros = read_all(files, SEASONS).unique("Season", keep="last").select("Season", "DayZero")
    sunday = pl.coalesce(c("DayZero") + timedelta(days=SELECTION_DAY), selection_sunday(c("Season")))
    return rows.join(zeros, on="Season", how="left", maintain_order="left").with_columns(sunday=sunday)


def _with_stage(rows: pl.DataFrame, files: pl.DataFrame) -> pl.DataFrame:
    """Where a league has no list of conference tournament games, any game of the last two weeks may be one."""
    low, high = pl.min_horizontal("WTeamID", "LTeamID"), pl.max_horizontal("WTeamID", "LTeamID")
    game = pl.struct("Season", "DayNum", low=low, high=high)
    listed = read_all(files, CONFERENCE_GAMES).select(game=game, league=_league("WTeamID"))
    unlisted_league = ~c("league").is_in(listed["league"].unique().to_list())
    late = c("DayNum") >= EARLIEST_CONFERENCE_TOURNAMENT_DAY
    return rows.with_columns(
        stage=pl.when(c("DayNum") > SELECTION_DAY)
        .then(pl.lit(POSTSEASON))
        .when(game.is_in(listed["game"].implode()) | (unlisted_league & late))
        .then(pl.lit(CONFERENCE))
        .otherwise(pl.lit(REGULAR))
    )
