from types import SimpleNamespace

import pytest

from nba_assets import demo
from nba_assets.assets import data
from nba_assets.champion import ChampionSettings, fit_champion, with_inputs
from nba_assets.players.roster import PlayerData
from tests.nba.made_up import cleaned


@pytest.fixture(scope="session")
def simulated(tmp_path_factory):
    """A data folder holding the demo league."""
    folder = tmp_path_factory.mktemp("simulated")
    (folder / "nba").mkdir()
    demo.write(folder / "nba")
    return folder


@pytest.fixture(scope="session")
def league(simulated):
    """The demo league's tables, with the champion as of its last day."""
    tables = SimpleNamespace(**cleaned(simulated / "nba"))
    tables.form, tables.attendance, tables.lineups = data.players(tables.player_box, tables.games)
    tables.players = PlayerData(tables.form, tables.attendance, tables.injuries.clear(), tables.rosters)
    tables.inputs = with_inputs(tables.games, tables.lineups, tables.team_box)
    tables.champion = fit_champion(tables.inputs, ChampionSettings(), [demo.TODAY])
    return tables
