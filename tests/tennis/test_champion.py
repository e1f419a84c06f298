from datetime import timedelta

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from shared.evaluation.metrics import log_loss
from shared.memo import remembering
from shared.ratings.tuning import refit
from tennis_assets import champion, demo
from tennis_assets.backtest import challengers
from tennis_assets.backtest.elo_features import elo_feature_table
from tennis_assets.features.glossary import FEATURES, FROM_RESULTS
from tennis_assets.pricing import SURFACES, Prices
from tennis_assets.ratings import timeline
from tennis_assets.ratings.conditions import Conditions
from tennis_assets.ratings.elo import elo_table, expected
from tennis_assets.ratings.standings import LEAD, Standings
from tennis_assets.ratings.timeline import Timeline
from tennis_assets.settings import Elo, Filter, Filters, Fitting, Settings
from tennis_assets.sides import SIDES, by_side
from tennis_assets.tuning import filter_losses

c = pl.col
UNPULLED = Settings(filter=Filters(atp=Filter(rank_pull=0)))


@pytest.fixture(scope="module")
def described(standings):
    return champion.describe(standings)


@pytest.fixture(scope="module")
def model(described):
    return champion.train(described["features"].filter(c("season") < 2025), Fitting())


@pytest.fixture(scope="module")
def state(model, described, standings):
    return champion.price_tables(model, described["player_features"], champion.rivalries(standings))


@pytest.fixture(scope="module")
def elo_features(matches):
    return elo_feature_table(Conditions(Timeline.of(matches)), Elo())


def priced(scores, edges, pairings):
    return Prices(scores, edges, pl.DataFrame(), pl.DataFrame()).of(pairings)


def reversed_results(matches):
    swaps = {
        name: name.replace(a, b) for a, b in (SIDES, SIDES[::-1]) for name in matches.columns if name.startswith(a)
    }
    return matches.rename(swaps).select(matches.columns)


def test_ratings_recover_the_simulators_skills(standings):
    tour, _ = demo.simulate("atp")
    ratings = standings.players.sort("id")
    assert np.corrcoef(ratings["rating"], tour.skill)[0, 1] > 0.9
    liking = tour.on_surface["clay"] - tour.on_surface["hard"]
    assert np.corrcoef(ratings["clay_rating"] - ratings["hard_rating"], liking)[0, 1] > 0.5


def test_the_champion_beats_plain_elo(model, described, elo_features):
    ours, theirs = (table.filter(c("season") >= 2025) for table in (described["features"], elo_features))
    assert (
        log_loss(model.predict(ours), ours["a_won"])
        < log_loss(expected(theirs["plain_elo"].to_numpy()), theirs["a_won"]) - 0.01
    )


@pytest.mark.parametrize("match", [700, 2345, 4500])
def test_no_feature_knows_its_own_result_or_any_later_one(matches, described, elo_features, match):
    changed = pl.concat([matches[:match], reversed_results(matches[match:]).with_columns(c("^.*_serves_won$") - 5)])
    tables = (
        champion.describe(Standings(changed, demo.TODAY, Settings()))["features"],
        elo_feature_table(Conditions(Timeline.of(changed)), Elo()),
    )
    for true, scrambled in zip((described["features"], elo_features), tables, strict=True):
        before, after = (table.select(pl.selectors.float()).to_numpy() for table in (true, scrambled))
        assert np.allclose(before[: match + 1], after[: match + 1], atol=2e-3)
        assert not np.allclose(before[match + 1 :], after[match + 1 :], atol=1e-2)


def rated(matches, as_of=demo.TODAY):
    standings = Standings(matches, as_of, Settings())
    tables = *champion.describe(standings).values(), champion.rivalries(standings), standings.week_ago
    return [*tables, standings.by_match, elo_table(matches, Elo())]


def test_going_on_from_finished_seasons_is_as_one_pass_through_all(matches, monkeypatch):
    """With wild cards, and a year that ends in the middle of an event."""
    matches = matches.with_columns(
        c(pl.Date) + timedelta(days=200),
        winner_entry=pl.when(c("listing") % 7 == 0).then(pl.lit("WC").cast(pl.Categorical)),
    )
    as_of = matches["known_on"].max() + timedelta(days=1)
    assert 0 < Standings(matches, as_of, Settings()).past.length < matches.height
    with monkeypatch.context() as patch:
        patch.setattr(timeline, "MATCHES_AT_ONCE", 1700)
        resumed = rated(matches, as_of)
    monkeypatch.setattr(timeline, "OPEN_FOR", timedelta(days=9999))
    for carried, whole in zip(resumed, rated(matches, as_of), strict=True):
        assert_frame_equal(carried, whole, rel_tol=1e-4, abs_tol=2e-3)


def test_a_new_day_reuses_the_finished_seasons_and_a_correction_does_not(matches, tmp_path):
    corrected = pl.concat([reversed_results(matches[:1]), matches[1:]])
    kept = []
    for version in (matches[:-9], matches.with_columns(c("listing") + 9), corrected):
        with remembering(tmp_path):
            found = rated(version)
        kept.append(len(list(tmp_path.rglob("*"))))
        assert all(ours.equals(fresh) for ours, fresh in zip(found, rated(version), strict=True))
    assert kept[0] == kept[1] < kept[2]


def test_the_champion_takes_no_odds(matches, described):
    unpriced = matches.with_columns(c("^.*_odds$") * None)
    assert champion.describe(Standings(unpriced, demo.TODAY, Settings()))["features"].equals(described["features"])


def test_swapping_the_players_gives_exactly_the_complement(state, standings):
    ids = standings.players.select(a_id="id")
    pairings = ids.join(ids.select(b_id="a_id"), how="cross").join(pl.DataFrame({"surface": SURFACES}), how="cross")
    pairings = pairings.join(pl.DataFrame({"best_of": [3, 5]}), how="cross")
    p, swapped = (
        priced(*state.values(), rows)["p_a"] for rows in (pairings, pairings.with_columns(a_id="b_id", b_id="a_id"))
    )
    assert p.null_count() == 0
    assert (swapped == 1 - p).all()
    assert p.std() > 0.1


def test_an_editions_price_is_the_champions_forecast_of_a_neutral_match(matches, model, state):
    rivals = state["head_to_head"].sort(c("edge").abs()).row(-1, named=True)
    day = demo.TODAY + LEAD
    ranks = dict(
        pl.concat(matches.select("day", id=f"{s}_id", rank=f"{s}_rank") for s in SIDES).sort("day").drop("day").rows()
    )
    match = matches.filter(round="R32", level="tour")[-1].with_columns(
        **{f"{side}_id": pl.lit(rivals[f"{ab}_id"]) for side, ab in zip(SIDES, "ab", strict=True)},
        **{f"{side}_rank": ranks[rivals[f"{ab}_id"]] for side, ab in zip(SIDES, "ab", strict=True)},
        **dict.fromkeys(("date", "day", "known_on"), day),
        **dict.fromkeys(("event", "event_id"), pl.lit("Elsewhere")),
        **dict.fromkeys(("winner_country", "loser_country")),
        surface=pl.lit("clay"),
    )
    played = Standings(pl.concat([matches, match.cast(matches.schema)]), day, UNPULLED)
    then = Standings(matches, demo.TODAY, UNPULLED)
    prices = champion.price_tables(model, champion.describe(then)["player_features"], champion.rivalries(then))
    asked = pl.DataFrame({"a_id": rivals["a_id"], "b_id": rivals["b_id"], "surface": "clay", "best_of": 3})
    assert priced(*prices.values(), asked)["p_a"][0] == pytest.approx(
        model.predict(champion.describe(played)["features"][-1])[0], abs=1e-3
    )


def test_the_pricing_formula_is_fixed():
    scores = pl.DataFrame(
        {"id": ["x", "y"], "surface": "hard", "best_of": 5, "score": [2.0, 0.5], "doubt": [1.0, 2.0], "stretch": 1.25}
    )
    edges = pl.DataFrame({"a_id": "x", "b_id": "y", "edge": 0.1})
    asked = pl.DataFrame({"a_id": ["x", "x"], "b_id": ["y", "stranger"], "surface": "carpet", "best_of": 5})
    assert priced(scores, edges, asked)["p_a"].to_list() == [pytest.approx(1 / (1 + np.exp(-1))), None]


def test_with_no_earlier_season_the_champion_is_the_filter(described):
    weights = champion.train(described["features"].clear(), Fitting()).weights
    assert [name for name in FEATURES if weights[name]] == ["strength"]


def test_inactive_players_leave_the_ranking_but_can_still_be_priced(matches):
    gone = (c("day") > demo.TODAY - timedelta(days=300)) & ((c("winner_id") == "100001") | (c("loser_id") == "100001"))
    players = Standings(matches.filter(~gone), demo.TODAY, Settings()).players
    assert players.filter(~c("ranked"))["id"].to_list() == ["100001"]
    assert players["rating"].null_count() == 0


@pytest.mark.parametrize("make", [challengers.logistic, challengers.xgboost, challengers.neural])
def test_challengers_learn_and_treat_the_players_alike(elo_features, make):
    columns = list(FROM_RESULTS)
    fitted = challengers.Challenger.train(elo_features.filter(c("season") < 2025), columns, make, {})
    later = elo_features.filter(c("season") >= 2025)
    p = fitted.predict(later)
    assert log_loss(p, later["a_won"]) < 0.62
    assert fitted.predict(later.with_columns(-c(columns))) == pytest.approx(1 - p)


def test_tuning_improves_poor_settings(matches):
    poor = Settings(filter=Filters(atp=Filter(form_variance=2.0)))
    found = refit(poor, ["filter.atp.form_*"], filter_losses(matches, 2026), steps=3)
    assert found.after < found.before
    assert found.refitted["filter.atp.form_variance"] < 2.0


def test_fixtures_are_forecast_as_the_backtest_has_them_and_change_nothing_else(matches):
    """Without the official rank's pull, which a result lists and a fixture does not."""
    final = matches.with_row_index().filter(round="F", level="slam")["index"][-1]
    settings, day = UNPULLED, matches["day"][final]
    fixture = matches[final].with_columns(**by_side("id"), **by_side("entry"))
    fixtures = pl.concat([fixture.with_columns(c("date") + timedelta(days=20)), fixture.with_columns(date=day)])
    ahead, alone = (champion.describe(Standings(matches[:final], day, settings, coming)) for coming in (fixtures, None))
    played = champion.describe(Standings(matches[: final + 1], day, settings))["features"][-1]
    names = [*FEATURES, "doubt"]
    assert ahead["fixture_features"][-1].select(names).row(0) == pytest.approx(played.select(names).row(0), abs=1e-3)
    assert played["strength_at_slam"][0] != 0
    assert ahead["player_features"].equals(alone["player_features"])
