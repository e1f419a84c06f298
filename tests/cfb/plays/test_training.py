from datetime import date

import numpy as np
import polars as pl
import pytest

from cfb_assets.plays.cleaning import clean_plays
from cfb_assets.plays.efficiency import ADJUSTED, adjusted_efficiency
from cfb_assets.plays.models.champions import PlayModels
from cfb_assets.plays.models.multinomial import Multinomial
from cfb_assets.plays.settings import ClockSettings, EfficiencySettings, PlaySettings
from cfb_assets.plays.training import chronological_margins, training_games
from cfb_assets.plays.tuning import efficiency_losses, endgame_losses, win_losses
from shared.memo import remembered, remembering
from shared.ratings.tuning import TooFewGamesError
from shared.settings import changed
from tests.cfb.plays.made_up import states

c = pl.col


def test_a_seasons_epa_comes_from_the_season_before(league):
    learned_from = []

    def fit(snaps):
        learned_from.append(snaps["season"].unique().to_list())
        return Multinomial.fit(snaps)

    whole = chronological_margins(league.plays, fit, EfficiencySettings())
    assert learned_from == [[2023], [2024]]
    early = chronological_margins(league.plays.filter(c("date") < date(2024, 10, 1)), fit, EfficiencySettings())
    assert early.equals(whole.head(early.height))


def test_a_new_week_cleans_its_own_season_alone(league, tmp_path):
    earlier = league.games.filter(c("date") < date(2025, 10, 20))
    with remembering(tmp_path):
        clean_plays(league.raw.join(earlier, on="game_id", how="semi"), earlier, ClockSettings())
        seasons = set(tmp_path.iterdir())
        plays, _ = clean_plays(league.raw, league.games, ClockSettings())
    assert (len(seasons), len(set(tmp_path.iterdir()) - seasons)) == (3, 1)
    assert plays.equals(league.plays)


def test_models_that_have_been_used_still_find_what_they_valued(models, tmp_path):
    loaded = PlayModels.from_table(models.to_table())
    with remembering(tmp_path):
        for _ in range(2):
            remembered(PlayModels.expected_points, loaded, states(seconds=3))
    assert len(list(tmp_path.iterdir())) == 1


@pytest.mark.parametrize(
    ("sizes", "seasons"),
    [([700] * 6, [1, 2, 3, 4]), ([700, 800], [0]), ([30, 300], [0, 1]), ([100], [0]), ([10], [])],
)
def test_models_learn_from_finished_seasons_where_those_are_enough(sizes, seasons):
    games = pl.DataFrame({"season": np.repeat(range(len(sizes)), sizes), "between_fbs": True})
    assert training_games(games, len(sizes) - 1)["season"].unique().sort().to_list() == seasons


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
    adjusted = adjusted_efficiency(plays, list(defense), EfficiencySettings())
    assert adjusted["offense_epa"].to_list() == pytest.approx([0] * 4, abs=0.02)
    assert adjusted["defense_epa"].to_list() == pytest.approx([defense[team] for team in adjusted["id"]], abs=0.02)
    assert adjusted_efficiency(plays.clear(), list(defense), EfficiencySettings()).columns == ["id", *ADJUSTED]


def test_the_studies_respond_to_their_settings(league, plays, truth):
    games = truth[0].select("game_id", "season", home_margin=0.0, home_rating_margin=0.0, between_fbs=True)
    epa = plays.select("game_id", "game_row_number", epa=c("yards_gained") / 10, try_epa=0.0)
    for losses, name, value in (
        (endgame_losses(league.plays, games, 2023), "in_game.endgame.stall", 0.9),
        (win_losses(league.plays, games, 2023), "in_game.inputs.game_spread", 1),
        (efficiency_losses(league.plays, epa, league.games, 2023), "efficiency.prior_plays", 10_000),
    ):
        assert losses(PlaySettings()).mean() < losses(changed(PlaySettings(), {name: value})).mean()
    with pytest.raises(TooFewGamesError):
        endgame_losses(league.plays, games, 2000)
