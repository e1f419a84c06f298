"""The players' part of ingest. Each row draws only on games up to its own, so none depends on the edition's date."""

import polars as pl

from nba_assets.assets.graph import graph
from nba_assets.players import form
from nba_assets.players.lineups import line_ups
from nba_assets.settings import FormSettings
from nba_assets.sources import reports
from nba_assets.tables import players


@graph.table(players.InjuryReports, "clean")
def injury_reports(source_files: pl.DataFrame, games: pl.DataFrame) -> pl.DataFrame:
    """Every injury report, from the feeds or typed."""
    return reports.injuries(source_files, games)


@graph.table(players.RosterLists, "clean")
def roster_lists(source_files: pl.DataFrame, games: pl.DataFrame) -> pl.DataFrame:
    """Published rosters and typed moves, which show a move before the player's first game."""
    return reports.rosters(source_files, games)


@graph.table(players.PlayerForm, "clean")
def player_form(player_box: pl.DataFrame, games: pl.DataFrame, form_settings: FormSettings) -> pl.DataFrame:
    """Each player's form after each appearance, from that game and earlier ones."""
    return form.player_form(player_box, games, form_settings)


@graph.tables("clean", attendance=players.Attendance, team_lineups=players.TeamLineups, lineups=players.Lineups)
def past_lineups(player_form: pl.DataFrame, games: pl.DataFrame) -> dict[str, pl.DataFrame]:
    return line_ups(player_form, games)
