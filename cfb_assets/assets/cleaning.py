"""From files to clean tables. Nothing here depends on the edition's date."""

import polars as pl

from cfb_assets import LEAGUE, tables
from cfb_assets.assets.graph import graph
from cfb_assets.plays.cleaning import clean_plays
from cfb_assets.sources.lines import read_lines
from cfb_assets.sources.plays import read_plays
from cfb_assets.sources.schedules import read_games
from cfb_assets.teams.schedule import clean_games
from shared.data.sides import PLAYED
from shared.data.tables import Outcomes, SetAside
from shared.ratings import margin_model


@graph.table(tables.RawGames, "raw")
def raw_games(source_files: pl.DataFrame) -> pl.DataFrame:
    """Every schedule's rows, in one layout."""
    return read_games(source_files)


@graph.table(tables.RawPlays, "raw")
def raw_plays(source_files: pl.DataFrame) -> pl.DataFrame:
    """Every play-by-play file's rows, in one layout and in order of play."""
    return read_plays(source_files)


@graph.tables("clean", games=tables.Games, outcomes=Outcomes, plays=tables.Plays, set_aside=SetAside)
def cleaned(raw_games: pl.DataFrame, raw_plays: pl.DataFrame) -> tuple[pl.DataFrame, ...]:
    """Every result in the files, and whatever was left out, with the reason."""
    games, bad_games = clean_games(raw_games)
    unreadable = pl.col("problem").is_not_null()
    plays, unsound = clean_plays(raw_plays.filter(~unreadable), games.filter(PLAYED))
    first_rows = raw_plays.group_by("game_id").agg(pl.col("file", "row").first())
    bad_plays = [
        raw_plays.filter(unreadable).select("game_id", "file", "row", reason="problem", item=pl.lit("a play")),
        unsound.join(first_rows, on="game_id").with_columns(item=pl.format("the plays of game {}", "game_id")),
    ]
    dated = pl.concat(bad_plays, how="diagonal").join(games.select("game_id", "date"), on="game_id", how="left")
    fixture = pl.format("{} at {}", pl.col("away_team").fill_null("?"), pl.col("home_team").fill_null("?"))
    left_out = [bad_games.with_columns(item=fixture), dated.with_columns(league=pl.lit(LEAGUE), loses_result=False)]
    set_aside = pl.concat(rows.select(SetAside.column_names()) for rows in left_out).sort("file", "row")
    return games, margin_model.outcomes(games), plays, set_aside


@graph.table(tables.Lines, "clean")
def lines(source_files: pl.DataFrame, games: pl.DataFrame) -> pl.DataFrame:
    """Spreads and prices. They start in-game win probability and judge the back-test, and feed nothing else."""
    return read_lines(source_files, games)
