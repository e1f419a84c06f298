"""The steps after ingest, called as plain functions."""

from dataclasses import replace
from types import SimpleNamespace

import polars as pl

from nba_assets import demo, ratings
from nba_assets.assets import players
from nba_assets.players.roster import roster
from nba_assets.settings import OutlookSettings, Settings
from nba_assets.tables.players import InjuryReports, PlayerForm, RosterLists

ROW = {"player_id": None, "reported": demo.TODAY, "typed": True, "file": "f", "row": 2}


def with_form(tables):
    """The clean tables as attributes, with the players' form, attendance and line-ups."""
    league = SimpleNamespace(**tables)
    league.form = PlayerForm.cast(players.player_form(league.player_box, league.games, Settings().form))
    vars(league).update(players.past_lineups(league.form, league.games))
    return league


def view(league, **changes):
    """The demo league's last day, with other reports or form."""
    squads = roster(replace(league.players, **changes), league.games, demo.TODAY)
    rated = ratings.player_ratings(league.champion, squads, OutlookSettings())
    teams, games, _ = ratings.outlook(league.champion, rated, league.games, demo.TODAY, OutlookSettings()).values()
    return SimpleNamespace(teams=teams, players=rated, games=games)


def reports(*rows):
    return InjuryReports.cast(pl.DataFrame([ROW | {"status": "out", "return_date": None} | row for row in rows]))


def listings(*rows):
    return RosterLists.cast(pl.DataFrame([ROW | {"season": 2025} | row for row in rows]))
