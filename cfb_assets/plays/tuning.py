"""The play-level studies of `pressbox tune cfb`. Plays start in 2014, so these run to 2016."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import polars as pl

from cfb_assets import LEAGUE
from cfb_assets.plays.efficiency import COMPETITIVE, SCRIMMAGE, adjusted_efficiency, with_form
from cfb_assets.plays.models.endgame import chance_by_rules
from cfb_assets.plays.models.grid import Grid
from cfb_assets.plays.models.kicking import Kicking
from cfb_assets.plays.models.next_score import NextScore
from cfb_assets.plays.models.scrimmage import Scrimmage
from cfb_assets.plays.models.state import States, sigmoid, snaps_of
from cfb_assets.plays.models.win_probability import fit_coefficients, logit_terms
from cfb_assets.plays.training import plays_of
from shared.evaluation.metrics import losses
from shared.ratings.tuning import Losses, Study, TooFewGamesError

c = pl.col
THROUGH = 2016


def endgame_losses(known_plays: pl.DataFrame, valued_games: pl.DataFrame, through: int) -> Losses:
    """Each game's share of the log loss, by the rules alone, on the snaps of the last three minutes."""
    plays = _development_plays(known_plays, valued_games, through)
    fit = cache(lambda priors: (Scrimmage.fit(snaps_of(plays), priors), Kicking.fit(plays, priors)))
    late = snaps_of(plays).filter(c("half") == 2, c("seconds") <= 180)
    states = States.of(late)

    def each_game(settings: Any) -> np.ndarray:
        chance = chance_by_rules(Grid(*fit(settings.in_game.priors), settings.in_game.endgame), states)
        return _by_game(late, chance)

    return each_game


def win_losses(known_plays: pl.DataFrame, valued_games: pl.DataFrame, through: int) -> Losses:
    """The same by the logistic model, on every snap. The next-score network is trained once, and then held still."""
    snaps = snaps_of(_development_plays(known_plays, valued_games, through))
    trained: list[NextScore] = []

    def each_game(settings: Any) -> np.ndarray:
        if not trained:
            trained.append(NextScore.fit(snaps, settings.in_game))
        terms = logit_terms(
            replace(trained[0], scales=settings.in_game.inputs), States.of(with_form(snaps, settings.form))
        )
        return _by_game(snaps, sigmoid(fit_coefficients(snaps, terms, settings.in_game) @ terms))

    return each_game


def _development_plays(known_plays: pl.DataFrame, valued_games: pl.DataFrame, through: int) -> pl.DataFrame:
    plays = plays_of(valued_games.filter("between_fbs", c("season") <= through), known_plays)
    if plays.is_empty():
        raise TooFewGamesError(f"Tuning win probability needs plays of {through} or earlier.")
    return plays


def _by_game(snaps: pl.DataFrame, chance: np.ndarray) -> np.ndarray:
    game = snaps["game_id"].rle_id().to_numpy()
    return np.bincount(game, losses(chance, snaps["offense_won"])) / np.bincount(game).mean()


def efficiency_losses(known_plays: pl.DataFrame, epa: pl.DataFrame, known_games: pl.DataFrame, through: int) -> Losses:
    """How far each offence's EPA a play in a season's later games falls from what the earlier ones suggest."""
    valued = known_plays.filter(c("season") <= through).join(epa, on=["game_id", "game_row_number"])
    fbs = known_games.filter("home_fbs")["home_id"].unique().to_list()
    early = c("date") < c("date").median().over("season")
    earlier = valued.filter(early).partition_by("season")
    if not earlier:
        raise TooFewGamesError(f"Tuning efficiency needs plays of {through} or earlier.")
    sides = ("season", "game_id", "offense_id", "defense_id")
    later = valued.filter(~early, SCRIMMAGE, COMPETITIVE).group_by(sides).agg(c("epa").mean()).sort(sides)

    def each_offense(settings: Any) -> np.ndarray:
        teams = pl.concat(
            adjusted_efficiency(plays, fbs, settings.efficiency).with_columns(season=plays["season"][0])
            for plays in earlier
        ).with_columns(c("season").cast(pl.Int32), c("defense_epa") - c("defense_epa").mean().over("season"))
        paired = later
        for side in ("offense", "defense"):
            rated = teams.select("season", f"{side}_epa", c("id").alias(f"{side}_id"))
            paired = paired.join(rated, on=["season", f"{side}_id"], maintain_order="left")
        error = (c("epa") - c("offense_epa") - c("defense_epa")) / c("epa").std()
        return paired.select(error**2 / 2).to_series().to_numpy()

    return each_offense


_PLAYS = ["known_plays", "valued_games"]
_ENDGAME = ["in_game.endgame.edge", "in_game.endgame.stall", "in_game.endgame.fluke"]
STUDIES = (
    Study("endgame", LEAGUE, _ENDGAME, _PLAYS, endgame_losses, THROUGH),
    Study("wins", LEAGUE, ["form.*", "in_game.inputs.game_spread"], _PLAYS, win_losses, THROUGH),
    Study(
        "efficiency",
        LEAGUE,
        ["efficiency.prior_plays"],
        ["known_plays", "epa", "known_games"],
        efficiency_losses,
        THROUGH,
        "squared error",
    ),
)
