"""The champion: a blend of the filter's ratings into an expected margin, and a curve from that to a chance.

Every weight starts from what scores alone would say, and moves only as far as earlier seasons bear out.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ncaa_assets.components import COMPONENTS, MARGIN
from ncaa_assets.pricing import Curve
from ncaa_assets.tendencies import ENDS
from shared.ratings.logistic import fit_logistic

c = pl.col
RATINGS = {
    "expected": "margin",
    **{f"expected_{name}": name for name in COMPONENTS},
    **{f"{name}_gap": name for name in ENDS},
}
"""Each feature that is a difference of ratings, and its column of `TeamForm`."""
FEATURES = [*RATINGS, "at_home", "level", "host_edge", "guest_edge"]
SEED_GAP = c("away_seed") - c("home_seed")


@dataclass(frozen=True)
class ChampionSettings:
    seasons: int = 10
    """How many recent seasons the weights are fitted on."""
    close_margin: float = 12.0
    """Games count less as their expected margin passes this, since mismatches say little about who wins."""
    shrinkage: float = 2000.0
    tournament_scale_sd: float = 0.1
    seed_weight_sd: float = 0.02
    preseason_weight_sd: float = 0.015


@dataclass(frozen=True)
class Champion:
    weights: dict[str, float]
    curve: Curve

    def predict(self, games: pl.DataFrame) -> np.ndarray:
        return self.curve.chance(_standard_margin(games, self.weights), *_tournament_gaps(games).T)

    def tables(self) -> dict[str, pl.DataFrame]:
        named = self.weights | vars(self.curve)
        return {"weights": pl.DataFrame({"name": list(named), "weight": list(named.values())})}

    def strengths(self, form: pl.DataFrame) -> pl.DataFrame:
        """The same blend, team by team, from one day's `TeamForm`. Ratings average zero."""
        weight = self.weights
        form = form.with_columns(rating=pl.sum_horizontal(weight[name] * c(own) for name, own in RATINGS.items()))
        court = form.filter(c("id").is_null())["rating"].item() + weight["at_home"]
        level = weight["level"] * c("margin")
        return form.drop_nulls("id").with_columns(
            rating=c("rating") - c("rating").mean(),
            as_host=court + level + weight["host_edge"] * c("host_edge"),
            as_guest=level + weight["guest_edge"] * c("guest_edge"),
        )


def fit_champion(games: pl.DataFrame, settings: ChampionSettings) -> Champion:
    """From finished games with their features. With none, it is the filter on scores alone."""
    recent = games.filter(c("season") > c("season").max() - settings.seasons)
    weights = _blend(recent, settings)

    z = _standard_margin(recent, weights)
    plain = Curve()
    slope, bend = _logistic(np.c_[z, z * abs(z)], recent, [plain.slope, plain.bend], [0.15, 0.1])

    tournaments = recent.drop_nulls("home_seed")
    inputs = np.c_[Curve(slope, bend).log_odds(_standard_margin(tournaments, weights)), _tournament_gaps(tournaments)]
    doubts = [settings.tournament_scale_sd, settings.seed_weight_sd, settings.preseason_weight_sd]
    return Champion(weights, Curve(slope, bend, *_logistic(inputs, tournaments, [1, 0, 0], doubts)))


def _tournament_gaps(games: pl.DataFrame) -> np.ndarray:
    return games.select(SEED_GAP.cast(pl.Float64), "preseason_gap").to_numpy()


def _standard_margin(games: pl.DataFrame, weights: dict[str, float]) -> np.ndarray:
    return games.select(list(weights)).to_numpy() @ np.array(list(weights.values())) / games["deviation"].to_numpy()


def _blend(games: pl.DataFrame, settings: ChampionSettings) -> dict[str, float]:
    """Ridge regression on what the filter missed. Margins teach it faster than wins would."""
    inputs, expected = games.select(FEATURES).to_numpy(), games["expected"].to_numpy()
    weighted = inputs.T * np.exp(-0.5 * (expected / settings.close_margin) ** 2)
    # Edges and the home court vary by a fraction of a point, where ratings vary by several.
    shrinkage = settings.shrinkage * np.where(np.isin(FEATURES, list(RATINGS)), 1, 0.1)
    missed = games.select(MARGIN).to_series().to_numpy() - expected
    weights = np.linalg.solve(weighted @ inputs + np.diag(shrinkage), weighted @ missed)
    weights[0] += 1
    return dict(zip(FEATURES, weights.round(6).tolist(), strict=True))


def _logistic(inputs: np.ndarray, games: pl.DataFrame, mean: list[float], sd: list[float]) -> list[float]:
    return fit_logistic(inputs, games["a_won"], mean, np.array(sd) ** -2.0)
