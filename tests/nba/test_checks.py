from datetime import timedelta

import polars as pl

from nba_assets import checks, demo
from nba_assets.known import known_games
from shared.data.sides import PLAYED
from tests.nba.made_up import DAY

c = pl.col


def found(league, games, lineups=None, as_of=demo.TODAY):
    findings = checks.findings(
        games, known_games(games, as_of), league.lineups if lineups is None else lineups, league.injuries, as_of
    )
    return {check: blocks for check, blocks, _ in findings}


def test_gaps_in_a_feed_are_found(league):
    def without(days):
        return league.games.filter(~c("date").is_between(DAY, DAY + timedelta(days)))

    assert found(league, league.games) == {}
    assert found(league, without(3)) == {"missing games": False}
    assert found(league, without(30)) == {"missing games": True, "missing days": False}
    assert found(league, league.games.filter(PLAYED)) == {"no schedule": False}
    assert found(league, league.games, as_of=demo.TODAY + timedelta(30))["missing results"]
    assert found(league, league.games, as_of=demo.TODAY - timedelta(1)) == {"later injury report": False}
    stopped = league.lineups.with_columns(boxed=c("date") < DAY)
    assert found(league, league.games, stopped) == {"missing box scores": False}


def test_two_seasons_under_one_year_have_too_many_games(league):
    assert found(league, league.games.with_columns(c("season").max()))["too many games"]
