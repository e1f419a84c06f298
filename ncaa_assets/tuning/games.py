"""Losses on the development games."""

from functools import partial

import numpy as np
import polars as pl

from ncaa_assets import ratings
from ncaa_assets.boxes import STATS
from ncaa_assets.champion import fit_champion
from ncaa_assets.components import COMPONENTS, with_components
from ncaa_assets.seasons import POSTSEASON
from ncaa_assets.settings import Settings
from ncaa_assets.totals import team_totals
from shared.evaluation.metrics import losses
from shared.ratings.margin_model import outcomes
from shared.ratings.team_elo import team_elo
from shared.ratings.totals import total_losses
from shared.ratings.tuning import Losses

c = pl.col
SEASONS, WARM_UP = 9, 3
"""The latest seasons stand for all, since each trial of a setting filters them again. The first few are not scored."""
TOURNAMENTS = 15


def _recent(games: pl.DataFrame, through: int) -> tuple[pl.DataFrame, pl.Expr]:
    """The games to rate, and which of them to score."""
    games = games.filter(c("season").is_between(through - SEASONS + 1, through))
    seasons = games["season"].unique().sort()
    scored = seasons[min(WARM_UP, len(seasons) // 2) :]
    return games, c("season").is_in(scored.to_list()) & (c("stage") != POSTSEASON)


def _features(games: pl.DataFrame, teams: pl.DataFrame, settings: Settings) -> pl.DataFrame:
    return outcomes(ratings.rate(games, teams, {games["date"][-1]: games["season"][-1]}, settings.ratings)[0])


def _champion_losses(features: pl.DataFrame, scored: pl.Expr, settings: Settings) -> np.ndarray:
    """Each season by weights from those before it."""
    parts = [np.empty(0)]
    for (season,), games in features.filter(scored).group_by("season", maintain_order=True):
        model = fit_champion(features.filter(c("season") < season), settings.champion)
        parts.append(losses(model.predict(games), games["a_won"]))
    return np.concatenate(parts)


def of_ratings(known_games: pl.DataFrame, teams: pl.DataFrame, through: int) -> Losses:
    games, scored = _recent(known_games, through)
    return lambda s: _champion_losses(_features(games, teams, s), scored, s) if games.height else np.empty(0)


def of_champion(features: pl.DataFrame, through: int) -> Losses:
    games, scored = _recent(features, through)
    return partial(_champion_losses, outcomes(games), scored)


def of_first_curve(features: pl.DataFrame, through: int) -> Losses:
    """The champion of a league with no earlier season, which has only its priors."""
    games, scored = _recent(features, through)
    games = outcomes(games).filter(scored)
    return lambda s: losses(fit_champion(games.clear(), s.champion).predict(games), games["a_won"])


def of_tournaments(features: pl.DataFrame, through: int) -> Losses:
    games = outcomes(features.filter(c("season") <= through))
    return partial(_champion_losses, games, c("home_seed").is_not_null() & (c("season") > through - TOURNAMENTS))


def of_box_scores(known_games: pl.DataFrame, through: int) -> Losses:
    """What the margin leaves of each component, and the attempts of each kind of shot's points."""
    games, scored = _recent(known_games, through)
    games = games.filter(scored).drop_nulls("home_fga")
    both = {stat: c(f"home_{stat}") + c(f"away_{stat}") for stat in STATS}

    def misses(s: Settings) -> np.ndarray:
        return with_components(games, s.ratings).select(
            *COMPONENTS,
            one=both["ftm"] - s.ratings.free_throw_worth * both["fta"],
            two=2 * (both["fgm"] - both["fg3m"]) - s.ratings.two_worth * (both["fga"] - both["fg3a"]),
            three=3 * both["fg3m"] - s.scoring.three_worth * both["fg3a"],
        ).to_numpy()  # fmt: skip

    deviation = misses(Settings()).std(axis=0).clip(1) if games.height else 1
    return lambda s: (misses(s) / deviation).ravel() ** 2 / 2


def of_elo(known_games: pl.DataFrame, through: int) -> Losses:
    games, scored = _recent(known_games, through)

    def elo_losses(settings: Settings) -> np.ndarray:
        rated = outcomes(team_elo(games, settings.elo)).filter(scored)
        return losses(rated["p_home"], rated["a_won"])

    return elo_losses


def of_totals(known_games: pl.DataFrame, features: pl.DataFrame, through: int) -> Losses:
    (games, scored), (features, _) = _recent(known_games, through), _recent(features, through)
    return lambda s: (
        total_losses(team_totals(games, features, None, s.scoring), scored) if games.height else np.empty(0)
    )
