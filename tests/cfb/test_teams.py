from datetime import date

import numpy as np
import polars as pl
import pytest

from cfb_assets import demo
from cfb_assets.models.multinomial import Multinomial
from cfb_assets.plays.training import chronological_margins, training_games
from cfb_assets.teams.champion import Champion
from cfb_assets.teams.checks import examine
from cfb_assets.teams.efficiency import ADJUSTED, adjusted_efficiency
from cfb_assets.teams.ratings import rate
from cfb_assets.teams.schedule import known_games, ranked_teams
from shared.ratings.margin_model import outcomes
from tests.cfb.made_up import listing, schedule

c = pl.col


@pytest.mark.parametrize(
    ("as_of", "ahead"),
    [
        (date(2016, 11, 14), ["finale", "rivalry"]),
        (date(2016, 11, 28), ["title", "rivalry"]),
        (date(2016, 12, 5), ["rivalry", "semi"]),
        (date(2017, 1, 2), ["final"]),
        (date(2017, 3, 1), []),
        (date(2017, 8, 1), ["opener"]),
    ],
)
def test_pairings_are_known_once_the_results_that_decide_them_are(tmp_path, as_of, ahead):
    games = schedule(
        tmp_path,
        listing("early", "2016-11-12", "Ants", "Bees", (7, 3)),
        listing("finale", "2016-11-26", "Ants", "Apes", (7, 3)),
        listing("title", "2016-12-03", "Ants", "Asps", (7, 3)),
        listing("rivalry", "2016-12-10", "Cats", "Cows", (7, 3)),
        listing("semi", "2016-12-31", "Ants", "Bees", (7, 3), season_type="postseason"),
        listing("final", "2017-01-09", "Ants", "Dogs", (7, 3), season_type="postseason"),
        listing("opener", "2017-09-02", "Ants", "Bees", (7, 3), season=2017),
    ).games
    fixtures = known_games(games, as_of).filter(c("date") >= as_of)
    assert fixtures["game_id"].to_list() == ahead
    assert fixtures["home_score"].is_null().all()


def test_one_game_of_a_new_season_does_not_shrink_the_rankings(tmp_path):
    last = [listing(n, "2016-09-03", f"A{n}", f"B{n}", (7, 3)) for n in range(3)]
    assert len(ranked_teams(schedule(tmp_path, *last, listing(9, "2017-09-02", "A0", "B0", season=2017)).games)) == 6


def test_a_week_without_results_blocks_but_a_storm_only_warns(league):
    def findings(cancelled):
        lost = c("game_id").is_in(league.games.filter(date=date(2025, 10, 18))["game_id"][:cancelled].implode())
        games = league.games.with_columns(home_score=pl.when(~lost).then("home_score"))
        doubled = pl.concat([games, league.games]) if cancelled < 8 else games
        return [finding[:2] for finding in examine(doubled, league.plays["game_id"].unique(), demo.TODAY)]

    assert findings(0) == []
    assert findings(5) == [("missing results", False)]
    assert findings(8) == [("missing results", True)]


def test_a_seasons_epa_comes_from_the_season_before(league):
    learned_from = []

    def fit(snaps):
        learned_from.append(snaps["season"].unique().to_list())
        return Multinomial.fit(snaps)

    whole = chronological_margins(league.plays, fit)
    assert learned_from == [[2023], [2024]]
    early = chronological_margins(league.plays.filter(c("date") < date(2024, 10, 1)), fit)
    assert early.equals(whole.head(early.height))


@pytest.mark.parametrize(
    ("sizes", "seasons"),
    [([700] * 6, [1, 2, 3, 4]), ([700, 800], [0]), ([30, 300], [0, 1]), ([100], [0]), ([10], [])],
)
def test_models_learn_from_finished_seasons_where_those_are_enough(sizes, seasons):
    games = pl.DataFrame({"season": np.repeat(range(len(sizes)), sizes), "between_fbs": True})
    assert training_games(games, len(sizes) - 1)["season"].unique().sort().to_list() == seasons


def test_the_champion_finds_the_simulators_true_margins(league, truth):
    margins = chronological_margins(league.plays, Multinomial.fit)
    games = known_games(league.games, demo.TODAY).join(margins, on="game_id", how="left", maintain_order="left")
    features, weekly = rate(games, demo.TODAY)
    champion = Champion.fit(outcomes(features.filter(c("season") < 2025)))
    ahead = features.filter(c("date") >= demo.TODAY).join(truth[0].select("game_id", "true_margin"), on="game_id")
    assert ahead.select(pl.corr(champion.margin, c("true_margin"))).item() > 0.8
    assert weekly.filter(date=demo.TODAY)["by_scores"].mean() == pytest.approx(0, abs=1e-9)


def test_adjustment_sees_through_a_soft_schedule_and_ignores_garbage_time():
    defense = {"a": 0.0, "b": 0.0, "soft": 0.3, "hard": -0.3}
    fixtures = [("a", "soft"), ("a", "soft"), ("a", "b"), ("b", "hard"), ("b", "hard"), ("soft", "hard"), ("a", "hard")]
    rows = [
        {"game_id": str(game), "offense_id": offense, "defense_id": other, "epa": epa, "lead": lead}
        for game, pair in enumerate(fixtures)
        for offense, other in (pair, pair[::-1])
        for epa, lead in ((defense[other], 0), (5.0 * (offense == "a"), 50))
    ]
    usual = {
        "venue": 0,
        "period": 1,
        "kind": pl.lit("rush"),
        "score": 0,
        "kept_ball": True,
        "yards_gained": 4,
        "distance": 10,
        "down": 1,
    }
    plays = pl.concat([pl.DataFrame(rows)] * 3000).with_columns(**usual, try_kind=pl.lit(""), try_epa=0.0)
    adjusted = adjusted_efficiency(plays, list(defense))
    assert adjusted["offense_epa"].to_list() == pytest.approx([0] * 4, abs=0.02)
    assert adjusted["defense_epa"].to_list() == pytest.approx([defense[team] for team in adjusted["id"]], abs=0.02)
    assert adjusted_efficiency(plays.clear(), list(defense)).columns == ["id", *ADJUSTED]
