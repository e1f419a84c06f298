"""From files to clean tables. Nothing here depends on the edition's date."""

import polars as pl

from cfb_assets.assets.graph import graph
from cfb_assets.clean import clean_games
from cfb_assets.plays.cleaning import clean_plays
from cfb_assets.plays.settings import ClockSettings
from cfb_assets.sources.fields import read_fields
from cfb_assets.sources.lines import lines_of, read_quotes
from cfb_assets.sources.plays import CFBD, CFBFASTR, read_plays
from cfb_assets.sources.rosters import read_adjustments, read_rosters
from cfb_assets.sources.schedules import read_games, typed_results
from cfb_assets.spellings import team_names
from cfb_assets.tables.games import GamesSetAside, Lines, Quotes, RawGames, TracedGames
from cfb_assets.tables.plays import ListedGames, PlayFiles, Plays, PlaySchedule, PlaysSetAside, RawPlays
from cfb_assets.tables.season import TypedFields
from cfb_assets.tables.teams import Rosters, TypedAdjustments
from shared.data.set_aside import table as set_aside_table
from shared.data.tables import MarketLines, Outcomes, SetAside
from shared.ratings.margin_model import outcomes


@graph.table(RawGames, "raw")
def raw_games(source_files: pl.DataFrame) -> pl.DataFrame:
    """Every schedule's rows, in one layout."""
    return read_games(source_files)


@graph.table(PlayFiles, "raw")
def play_files(source_files: pl.DataFrame) -> pl.DataFrame:
    """The files of plays. While these stay the same, none is read again."""
    return source_files.filter(pl.col("layout").is_in([CFBFASTR.name, CFBD.name]))


@graph.tables("raw", raw_plays=RawPlays, raw_play_games=ListedGames)
def read_play_files(play_files: pl.DataFrame) -> dict[str, pl.DataFrame]:
    """Every play-by-play file's rows, in one layout and in order of play."""
    rows = read_plays(play_files)
    return {"raw_plays": rows, "raw_play_games": rows.select(pl.col("game_id").drop_nulls().unique().sort())}


@graph.tables("clean", games=TracedGames, outcomes=Outcomes, quotes=Quotes, games_set_aside=GamesSetAside)
def games_and_quotes(raw_games: pl.DataFrame, source_files: pl.DataFrame) -> dict[str, pl.DataFrame]:
    """Every result in the files."""
    games, bad_games = clean_games(raw_games)
    quotes, bad_quotes = read_quotes(source_files, games)
    left_out = set_aside_table(source_files, typed_results(source_files)[1], bad_games, bad_quotes).drop("league")
    return {"games": games, "outcomes": outcomes(games), "quotes": quotes, "games_set_aside": left_out}


@graph.table(PlaySchedule, "clean")
def play_schedule(games: pl.DataFrame, raw_play_games: pl.DataFrame) -> pl.DataFrame:
    """The games that a file has plays of. Other results can change without a play being cleaned again."""
    return games.join(raw_play_games, on="game_id", maintain_order="left")


@graph.tables("clean", plays=Plays, plays_set_aside=PlaysSetAside)
def cleaned_plays(
    raw_plays: pl.DataFrame, play_schedule: pl.DataFrame, clock_settings: ClockSettings
) -> dict[str, pl.DataFrame]:
    plays, left_out = clean_plays(raw_plays, play_schedule, clock_settings)
    return {"plays": plays, "plays_set_aside": left_out}


@graph.table(SetAside, "clean")
def set_aside(games_set_aside: pl.DataFrame, plays_set_aside: pl.DataFrame) -> pl.DataFrame:
    """Whatever was left out, with the reason."""
    return pl.concat([games_set_aside, plays_set_aside]).sort("file", "row", "reason", "item")


@graph.table(Lines, "clean")
def lines(quotes: pl.DataFrame) -> pl.DataFrame:
    """Spreads and prices. They start in-game win probability and judge the back-test, and feed nothing else."""
    return lines_of(quotes)


@graph.table(Rosters, "clean")
def rosters(source_files: pl.DataFrame) -> pl.DataFrame:
    """Recruiting and returning production, by team and season."""
    return read_rosters(source_files)


@graph.table(TypedAdjustments, "clean")
def adjustments(source_files: pl.DataFrame, games: pl.DataFrame) -> pl.DataFrame:
    """A user's changes to teams' ratings."""
    return read_adjustments(source_files, team_names(games))


@graph.table(TypedFields, "clean")
def typed_fields(source_files: pl.DataFrame, games: pl.DataFrame) -> pl.DataFrame:
    """Playoff seeds that a user has typed."""
    return read_fields(source_files, team_names(games))


@graph.table(MarketLines, "clean")
def market_lines(lines: pl.DataFrame, games: pl.DataFrame) -> pl.DataFrame:
    """The lines by date and teams, for `pressbox games` to show and the back-test to be judged by."""
    return games.join(lines, on="game_id", maintain_order="left")
