"""NBA.com's LeagueGameLog, for teams or players, as the nba_api package saves it."""

import polars as pl

from nba_assets.franchises import FRANCHISES
from nba_assets.settings import BOX
from nba_assets.sources.espn import SHOTS_MADE, TEAM_COUNTS
from shared.data.layouts import Layout
from shared.data.names import Names
from shared.data.reading import read_all
from shared.data.refusals import refuse

c = pl.col
HEADINGS = {
    "points": ("PTS",),
    "minutes": ("MIN",),
    "field_goals_made": ("FGM",),
    "field_goals_attempted": ("FGA",),
    "threes_made": ("FG3M",),
    "threes_attempted": ("FG3A",),
    "free_throws_made": ("FTM",),
    "free_throws_attempted": ("FTA",),
    "offensive_rebounds": ("OREB",),
    "defensive_rebounds": ("DREB",),
    "assists": ("AST",),
    "steals": ("STL",),
    "blocks": ("BLK",),
    "turnovers": ("TOV",),
    "fouls": ("PF",),
}
TEAM_COLUMNS = (
    {"game_id": pl.Int64, "game_date": pl.Date}
    | dict.fromkeys(("team_abbreviation", "team_name", "matchup"), pl.String)
    | dict.fromkeys(("points", *TEAM_COUNTS), pl.Int64)
)
FILLED = ("game_id", "game_date", "team_abbreviation", "matchup")
TEAM_LOG = Layout("nba_api team log", TEAM_COLUMNS, aliases=HEADINGS, filled=FILLED, lenient=True)
PLAYER_LOG = Layout(
    "nba_api player log",
    TEAM_COLUMNS | dict.fromkeys(("player_id", "player_name", "minutes"), pl.String),
    optional={"plus_minus": pl.Float64},
    aliases=HEADINGS,
    filled=FILLED,
    lenient=True,
)
LAYOUTS = (TEAM_LOG, PLAYER_LOG)
# An id reads 00, the kind of game, the season's first year, and five digits.
STAGES = {2: "regular", 4: "playoffs", 5: "play_in", 6: "cup_final"}
CODES = {code: team.team_id for team in FRANCHISES for code in team.codes.split()}


def log(source_files: pl.DataFrame, layout: Layout) -> pl.DataFrame:
    code = c("team_abbreviation").str.to_uppercase()
    return read_all(source_files, layout).with_columns(date="game_date", team_id=code.replace(CODES))


def games(source_files: pl.DataFrame) -> pl.DataFrame:
    """Pairs each game's two rows. Player logs stand in for games that no team log has."""
    teams = log(source_files, TEAM_LOG)
    crowded = c("points").n_unique().over("file", "game_id", "team_id") > 2
    refuse(teams, crowded, "a team has many rows for one game. A player log needs PLAYER_ID, PLAYER_NAME and MIN.")
    columns = ["date", "team_name", "matchup", "row", "problem"]
    summed = (
        log(source_files, PLAYER_LOG)
        .join(teams, on="game_id", how="anti")
        .unique(["game_id", "player_id"], keep="first", maintain_order=True)
        .group_by("game_id", "team_id", maintain_order=True)
        .agg(c("file", *columns).first(), c("points").sum())
    )
    sides = (
        pl.concat([teams.select(summed.columns), summed])
        .unique(["game_id", "team_id"], keep="first", maintain_order=True)
        .with_columns(at_home=c("matchup").str.contains("(?i) vs"))
        .sort("game_id", "at_home", "team_id", descending=[False, True, False])
    )
    return from_game_id(
        sides.group_by("game_id", maintain_order=True).agg(
            c("date", "file", "row").first(),
            home_id=c("team_id").first(),
            away_id=c("team_id").last(),
            home_team=pl.coalesce(c("team_name").first(), c("team_id").first()),
            away_team=pl.coalesce(c("team_name").last(), c("team_id").last()),
            home_score=c("points").first(),
            away_score=c("points").last(),
            neutral=c("at_home").sum() != 1,  # on neutral ground both rows say "@"
            called_off=c("points").sum() == 0,
            problem=pl.when(pl.len() != 2).then(pl.lit("only one team's row is there")).otherwise(c("problem").max()),
        )
    )


def from_game_id(games: pl.DataFrame) -> pl.DataFrame:
    """NBA.com's id gives the season and the stage."""
    year = c("game_id") // 100_000 % 100
    return games.with_columns(
        c("game_id").cast(pl.String),
        season=year + pl.when(year < 46).then(2001).otherwise(1901),
        stage=(c("game_id") // 10_000_000).replace_strict(STAGES, default="exhibition"),
        source=pl.lit("nba_api"),
    )


def team_box(source_files: pl.DataFrame) -> pl.DataFrame:
    return log(source_files, TEAM_LOG).select("team_id", *TEAM_COUNTS, "file", "row", "problem", "date")


def player_box(source_files: pl.DataFrame, known: pl.DataFrame) -> pl.DataFrame:
    """A player who is also in `known`, by name, takes his id from there, so that his history stays in one piece."""
    rows = log(source_files, PLAYER_LOG)
    ids = c("player_id")
    if rows.height and known.height:
        names = Names(known.select("player_id", "player").drop_nulls().unique().rows(), "player")
        linked = {name: names.get(name) for name in rows["player_name"].drop_nulls().unique()}
        ids = pl.coalesce(c("player_name").replace_strict(linked, default=None, return_dtype=pl.String), "nba-" + ids)
    whole, seconds = (c("minutes").str.extract(r"^([\d.,]+)(?::(\d\d))?$", part) for part in (1, 2))
    return rows.select(
        "team_id",
        *BOX,
        *SHOTS_MADE,
        "file",
        "row",
        "problem",
        "plus_minus",
        "date",
        minutes=whole.str.replace(",", ".").cast(pl.Float64, strict=False) + seconds.cast(pl.Float64).fill_null(0) / 60,
        player_id=ids,
        player="player_name",
    )
