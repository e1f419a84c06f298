import polars as pl
import pytest

from cfb_assets import api
from cfb_assets.assets import graph
from shared.api import runs
from shared.errors import PressboxError
from shared.orchestration.graph import upstream
from shared.orchestration.standard_steps import all_steps
from tests.cfb.made_up import AS_OF, ask, listing, schedule
from tests.support.commands import pressbox, query

c = pl.col
STATE = ("--down", 4, "--distance", 2, "--yards-to-goal", 33)


def test_an_edition_that_the_future_cannot_change(home):
    rankings = pl.read_csv(home / f"editions/cfb/rankings_{AS_OF}.csv")
    assert rankings["rank"].to_list() == list(range(1, 17))
    assert (rankings["wins"] + rankings["losses"] == 4).all()
    assert rankings.select(pl.corr("rating", "net_epa")).item() > 0.5
    assert query(home, "from cfb.next_score_model").height == 96
    assert query(home, "select max(date) from cfb.plays join cfb.epa using (game_id)").item() < AS_OF


def test_a_history_may_be_longer_than_the_totals_learn_from(data, tmp_path):
    trial = runs.run("cfb", as_of=AS_OF, settings={"totals.seasons": 1}, data=data, home=tmp_path)
    assert trial["points_for"].is_between(10, 50).to_list() == [True] * 16


def test_predict_agrees_with_the_published_forecast(home):
    game = pl.read_csv(home / f"editions/cfb/game_level_predictions_{AS_OF}.csv").row(0, named=True)
    teams = game["home_team"].upper(), game["away_team"]
    (found,) = ask(home, "predict", *teams)
    assert found["home_team_prob_win"] == pytest.approx(game["home_team_prob_win"], abs=1e-4)
    (there,), (back,) = (ask(home, "predict", *pair, "--neutral") for pair in (teams, teams[::-1]))
    assert there["home_team_prob_win"] + back["home_team_prob_win"] == pytest.approx(1)


def test_a_what_if_moves_the_published_odds(home):
    odds = pl.read_csv(home / f"editions/cfb/title_odds_{AS_OF}.csv")
    assert odds["playoffs"].sum() == pytest.approx(12, abs=0.01)
    team, published = odds.sort((c("playoffs") - 0.5).abs()).select("name", "playoffs").row(0)
    swept, won, lost = (ask(home, "whatif", how, team)[0] for how in ("--win-out", "--win", "--lose"))
    assert swept["playoffs"] > won["playoffs"] > published > lost["playoffs"]
    assert won["playoffs"] - won["playoffs_change"] == pytest.approx(published, abs=2e-4)
    assert ask(home, "whatif", "--win", team, "--win", team)[0] == swept
    assert api.whatif(win=team, home=home).row(0, named=True) == won


def test_a_what_if_cannot_have_two_winners(home):
    game = pl.read_csv(home / f"editions/cfb/leverage_{AS_OF}.csv").row(0, named=True)
    with pytest.raises(PressboxError, match="play each other"):
        ask(home, "whatif", "--win", game["home_team"], "--win-out", game["away_team"])


def test_a_daily_forecast_needs_no_play_level_model():
    needed = upstream(all_steps(graph), "predictions", "title_odds", *graph.state)
    assert "champion" in needed
    assert not {"play_champions", "known_plays"} & set(needed)


@pytest.mark.slow
def test_scores_alone_rank_and_leave_epa_empty(tmp_path):
    (tmp_path / "cfb").mkdir()
    schedule(tmp_path / "cfb", listing(1, "2016-09-03", "Ants", "Bees", (3, 30)))
    pressbox("run", "cfb", "--data", tmp_path, "--home", tmp_path / "home")
    assert query(tmp_path / "home", "select name, net_epa from cfb.rankings").rows() == [("Bees", None), ("Ants", None)]
    with pytest.raises(PressboxError, match="no play-level models"):
        ask(tmp_path / "home", "situation", *STATE)
    with pytest.raises(PressboxError, match="no simulated season"):
        ask(tmp_path / "home", "whatif", "--win", "Ants")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("whatif",), "Name a team"),
        (("whatif", *("--win", "Ironbay") * 3), "Ironbay has 2 listed games left"),
        (("predict", "Ironbey", "Dunmarsh"), "Nearest: Ironbay"),
        (("predict", "Ironbay", "ironbay"), "cannot play itself"),
    ],
)
def test_bad_questions_get_plain_answers(home, arguments, message):
    with pytest.raises(PressboxError, match=message):
        ask(home, *arguments)
