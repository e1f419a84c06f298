import numpy as np
import polars as pl
import pytest

from nba_assets import demo
from nba_assets.elastic import archetypes, model
from nba_assets.elastic.features import PARTS, TERMS, elastic_features, performance
from nba_assets.players.roster import roster
from nba_assets.players.traits import STYLE
from nba_assets.settings import ElasticSettings
from shared.ratings.team_elo import EloSettings, team_elo
from tests.nba.made_up import games

c = pl.col


def test_the_net_finds_real_weights_and_shrinks_the_rest():
    rng = np.random.default_rng(0)
    frame = pl.DataFrame(rng.normal(size=(3000, len(TERMS))), schema=TERMS).with_columns(home_court=1.0)
    chance = 1 / (1 + np.exp(-(0.9 * frame["win_rate"] - 0.5 * frame["archetype_3"] + 0.4).to_numpy()))
    fitted = model.fit_elastic(frame.with_columns(a_won=rng.random(3000) < chance), ElasticSettings())
    weights = dict(fitted.coefficients)
    assert [weights.pop(term) for term in ("win_rate", "archetype_3", "home_court")] == pytest.approx(
        [0.9, -0.5, 0.4], abs=0.17
    )
    assert max(map(abs, weights.values())) < 0.1
    assert fitted.predict(frame.select(-pl.all())) == pytest.approx(1 - fitted.predict(frame))


def test_beating_a_strong_team_counts_for_more_and_future_games_change_nothing():
    table = games((0, 1, 2, 9, 1), (0, 3, 4, 9, 1), (2, 1, 3, None, None), (4, 1, 2, None, None))
    rows = performance(table.with_columns(home_elo=1500.0, away_elo=pl.Series([1700.0, 1300, 1500, 1500])))
    first, third = (rows.filter(team_id=team) for team in "13")
    assert first["win_rate"][0] == 0.5 < third["win_rate"][1] < first["win_rate"][1] == first["win_rate"][2]
    assert first["meetings_won"].to_list() == [0, 0, 1]


def test_archetypes_come_from_earlier_seasons_and_describe_their_players(league):
    spoiled = league.form.with_columns(pl.when(c("season") == 2025).then(0).otherwise(c(STYLE)).name.keep())
    rows = archetypes.training_rows(league.form, 2025)
    assert rows.equals(archetypes.training_rows(spoiled, 2025))

    kinds = archetypes.fit_archetypes(rows)
    players = roster(league.players, league.games, demo.TODAY)
    table = archetypes.describe(kinds, players.with_columns(archetype=kinds.predict(players) + 1))
    assert (table.height, table["players"].sum()) == (25, players.height)
    assert "protects the rim" in table.sort(c("blocks") / c("minutes"))["description"][-1]

    features = elastic_features(team_elo(league.games, EloSettings()), league.form, league.attendance, kinds, players)
    to_come = features.filter(c("a_won").is_null()).select(PARTS["roster"]).to_numpy()
    assert to_come.sum(axis=1) == pytest.approx(0, abs=1e-6)  # one side's surplus is the other's deficit
    assert np.abs(to_come).sum(axis=1).min() > 0
