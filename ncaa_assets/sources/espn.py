"""ESPN's schedules and team box scores, as sportsdataverse publishes them."""

from datetime import timedelta

import polars as pl

from ncaa_assets import MEN, WOMEN
from ncaa_assets.boxes import STATS, by_team
from ncaa_assets.seasons import CONFERENCE, POSTSEASON, REGULAR, selection_sunday
from ncaa_assets.sources.naming import league_in_file_name
from shared.data import set_aside
from shared.data.layouts import Layout
from shared.data.reading import read_all
from shared.data.set_aside import Fault
from shared.data.sides import SIDES

c = pl.col
SOURCE = "espn"
NCAA_TOURNAMENT = 22
LEAGUE_CODES = {"41": MEN, "54": WOMEN}
UNPLAYED = ["STATUS_SCHEDULED", "STATUS_IN_PROGRESS", "STATUS_HALFTIME", "STATUS_END_PERIOD", "STATUS_DELAYED"]
FEWEST_GAMES_WITHOUT_A_CONFERENCE = 12
BOX_NAMES = (
    *("field_goals_made", "field_goals_attempted", "three_point_field_goals_made", "three_point_field_goals_attempted"),
    *("free_throws_made", "free_throws_attempted", "offensive_rebounds", "defensive_rebounds", "assists"),
    *("total_turnovers", "steals", "blocks", "fouls"),
)


def _both_sides(**types: type[pl.DataType]) -> dict[str, type[pl.DataType]]:
    return {f"{side}_{name}": kind for side in SIDES for name, kind in types.items()}


SCHEDULE = Layout(
    "ESPN schedule",
    {"game_id": pl.String, "season": pl.Int64, "date": pl.Datetime, "neutral_site": pl.Boolean}
    | {"status_type_name": pl.String}
    | _both_sides(id=pl.String, location=pl.String, score=pl.Int64, conference_id=pl.Int64),
    optional={"uid": pl.String, "game_date": pl.Date, "tournament_id": pl.Int64, "notes_headline": pl.String}
    | {"groups_id": pl.Int64, "groups_short_name": pl.String, "time_valid": pl.Boolean}
    | {"status_period": pl.Int64, "format_regulation_periods": pl.Int64}
    | _both_sides(current_rank=pl.Int64, display_name=pl.String, short_display_name=pl.String, abbreviation=pl.String),
    aliases={"game_id": ("id",)},
    filled=("game_id", "season", "date", "status_type_name", "home_id", "away_id"),
    lenient=True,
)
TEAM_BOX = Layout(
    "ESPN team box",
    {"game_id": pl.String, "team_id": pl.String} | dict.fromkeys(BOX_NAMES, pl.Int64),
    lenient=True,
    reference=True,  # a box score shares its game's fate, and `read_games` lists those that have no game
)
LAYOUTS = [SCHEDULE, TEAM_BOX]


def read_schedule(files: pl.DataFrame) -> pl.DataFrame:
    """Every row, placeholders included, dated by its US Eastern day. A placeholder's ids are null."""
    rows = read_all(files, SCHEDULE)
    coded = c("uid").str.extract(r"~l:(\d+)").replace_strict(LEAGUE_CODES, default=None, return_dtype=pl.String)
    ids = c("home_id", "away_id")
    return rows.with_columns(
        pl.when(~ids.str.starts_with("-")).then(ids).name.keep(),
        source=pl.lit(SOURCE),
        league=pl.coalesce(coded, league_in_file_name()),
        date=pl.coalesce("game_date", c("date").dt.convert_time_zone("America/New_York").dt.date()),
        start_time=pl.when(c("time_valid").fill_null(True)).then("date"),
        neutral=c("neutral_site").fill_null(False),
        sunday=selection_sunday(c("season")),
    ).with_columns(
        stage=pl.when(c("date") > c("sunday"))
        .then(pl.lit(POSTSEASON))
        .when(c("tournament_id").is_not_null() & (c("date") > c("sunday") - timedelta(days=21)))
        .then(pl.lit(CONFERENCE))
        .otherwise(pl.lit(REGULAR))
    )


def read_games(files: pl.DataFrame, schedule: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Games between two named teams, with their box scores, and the rows set aside. Only final scores count."""
    status, scores = c("status_type_name"), c("home_score", "away_score")
    final = status.str.starts_with("STATUS_FINAL")
    faults = [
        Fault((c("home_id").is_null() | c("away_id").is_null()) & c("problem").is_null(), "teams yet to be decided"),
        # An older copy of a file may still list a game on the day from which it was moved.
        Fault(~final & final.any().over("league", "game_id"), "another row has this game's result"),
    ]
    games, aside = set_aside.split(schedule, faults, pl.format("game {}", "game_id"))
    games = games.with_columns(
        pl.when(final).then(scores).name.keep(),
        overtimes=(c("status_period") - c("format_regulation_periods")).clip(0).fill_null(0),
        problem=pl.coalesce(
            "problem", pl.when(final & pl.any_horizontal(scores.is_null())).then(pl.lit("it is final without a score"))
        ),
        called_off=pl.when(~final & ~status.is_in(UNPLAYED)).then(
            status.str.strip_prefix("STATUS_").str.to_lowercase()
        ),
    )
    key = pl.struct("game_id", "team_id")
    listed = pl.concat(games.select("game_id", team_id=f"{side}_id").to_struct() for side in SIDES)
    faults = [
        Fault(~key.is_in(listed.implode()), "its game is in no schedule file"),
        Fault(~key.is_last_distinct(), "a later row has this box score"),
    ]
    boxes, unused = set_aside.split(read_all(files, TEAM_BOX), faults, pl.format("team box of game {}", "game_id"))
    for side in SIDES:
        named = {f"{side}_{stat}": column for stat, column in zip(STATS, BOX_NAMES, strict=True)}
        own = boxes.select("game_id", c("team_id").alias(f"{side}_id"), **named)
        games = games.join(own, on=["game_id", f"{side}_id"], how="left", maintain_order="left")
    return games, pl.concat([aside, unused], how="diagonal")


def read_teams(schedule: pl.DataFrame) -> pl.DataFrame:
    """Each season's teams, and which are in Division I, judged on the schedule alone.

    A conference id is the usual sign. But a member can lack one (Dayton's women in 2024), so a full schedule
    counts too, and a lower division's conference shows in its members' few games.
    """
    season = ["league", "season"]
    sides = _sides(schedule).filter(stage=REGULAR)
    teams = sides.group_by(*season, id="team_id").agg(
        name=c("location").drop_nulls().last(),
        own=c("conference_id").drop_nulls().mode().min(),
        opponents=c("opp_conference_id").drop_nulls().mode().min(),
        games=pl.len(),
    )
    usual = c("games").quantile(0.75).over(season)
    member = c("own").is_not_null() & (c("games").mean().over(*season, "own") >= usual / 4)
    busy = c("games") >= pl.max_horizontal(usual / 2, FEWEST_GAMES_WITHOUT_A_CONFERENCE)
    titles = schedule.drop_nulls(["groups_id", "groups_short_name"]).group_by(*season, group="groups_id")
    return (
        teams.with_columns(division_one=member | busy, group=pl.coalesce("own", "opponents"))
        .join(titles.agg(title=c("groups_short_name").min()), on=[*season, "group"], how="left")
        .with_columns(
            source=pl.lit(SOURCE),
            name=pl.coalesce("name", pl.format("Team {}", "id")),
            conference=pl.coalesce("title", pl.format("Conference {}", "group")),
        )
    )


def read_spellings(schedule: pl.DataFrame) -> pl.DataFrame:
    names = ["location", "display_name", "short_display_name", "abbreviation"]
    key = ["league", "source", "season", "id"]
    spelled = _sides(schedule).with_columns(id="team_id").select(*key, *names).unique()
    return spelled.unpivot(names, index=key, value_name="spelling").drop("variable").drop_nulls()


def read_fields(schedule: pl.DataFrame) -> pl.DataFrame:
    """In NCAA tournament games the rank is the seed, and the region is the middle of the headline.

    Nothing says which regions meet in the Final Four.
    """
    region = c("notes_headline").str.extract(r" - (.+?) - ").str.replace(r"(?i) region(al)?$", "")
    region = region.str.replace(r"(?i)^regional (\d) in (.+)", "$2 $1").str.to_titlecase()
    sides = _sides(schedule.filter(tournament_id=NCAA_TOURNAMENT, stage=POSTSEASON)).with_columns(region=region)
    seeded = sides.filter(c("current_rank").is_between(1, 16), c("region").is_not_null())
    first_games = seeded.sort("date", maintain_order=True).unique(["league", "season", "team_id"], keep="first")
    return first_games.select(
        "league", "source", "season", "region", "file", id="team_id", seed="current_rank", selection_sunday="sunday"
    )


def _sides(schedule: pl.DataFrame) -> pl.DataFrame:
    return by_team(schedule.drop("row")).drop_nulls(["team_id", "season"])
