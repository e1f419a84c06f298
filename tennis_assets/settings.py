"""Every model's settings. Dagster's launchpad can change each of them."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Settings:
    """The filter's, from `pressbox tennis tune`. Drifts and level variances are by the year. Defaults are the men's."""

    debut_handicap: float = 0.0912
    unranked_handicap: float = 1.46
    debut_variance: float = 2.15
    unranked_variance: float = 4.72
    level_variance: float = 0.103
    youth_variance: float = 0.0789
    form_variance: float = 0.175
    form_days: float = 45.5
    hard_variance: float = 0.0378
    clay_variance: float = 0.384
    grass_variance: float = 0.25
    occasion_variance: float = 0.00849
    speed_variance: float = 0.0115
    drift_at_18: float = 0.738
    drift_at_22: float = 0.191
    drift_at_26: float = 0.0601
    drift_at_34: float = -0.135
    absence_cost: float = 0.211
    absence_variance: float = 0.178
    rank_slope: float = 0.899
    rank_pull: float = 0.219
    result_weight: float = 0.0943
    game_weight: float = 0.0844
    game_weight_alone: float = 0.402
    point_weight: float = 0.23
    game_slope: float = 0.362
    point_slope: float = 0.173
    day_variance: float = 0.213
    outlier_damping: float = 0.0309
    minor_weight: float = 0.791
    retirement_cost: float = 0.101
    home_advantage: float = 0.135
    hindsight: float = 0.363
    hindsight_days: float = 150.0


@dataclass(frozen=True)
class ByTour:
    atp: Settings = Settings()
    wta: Settings = Settings(
        debut_handicap=0.259,
        unranked_handicap=4.21,
        debut_variance=2.91,
        unranked_variance=14.4,
        level_variance=0.156,
        youth_variance=0.119,
        form_variance=0.305,
        form_days=46.7,
        hard_variance=0.0167,
        clay_variance=0.215,
        grass_variance=0.28,
        occasion_variance=0.0162,
        speed_variance=0.0155,
        drift_at_18=0.497,
        drift_at_22=0.234,
        drift_at_26=0.133,
        drift_at_34=0.0128,
        absence_cost=0.343,
        absence_variance=0.192,
        rank_slope=0.893,
        rank_pull=0.107,
        result_weight=0.0861,
        game_weight=0.0503,
        game_weight_alone=0.329,
        point_weight=0.312,
        game_slope=0.381,
        point_slope=0.16,
        day_variance=0.604,
        outlier_damping=0.0659,
        minor_weight=0.97,
        retirement_cost=0.195,
        home_advantage=0.0996,
        hindsight=0.938,
        hindsight_days=33.1,
    )


@dataclass(frozen=True)
class Fitting:
    shrinkage: float = 100.0
    """The pull of every weight towards the filter on its own, which is all that a small league gets."""
    below_tour_weight: float = 0.5
    yearly_decay: float = 0.8


@dataclass(frozen=True)
class EloSettings:
    """K is `k_scale / (sets played + k_offset) ** k_shape`."""

    k_scale: float = 250.0
    k_offset: float = 5.0
    k_shape: float = 0.4
    proven_sets: float = 100.0
    """An opponent with fewer sets than this counts for less."""
    absence_days: float = 55.0
    absence_penalty: float = 1.0
    """A multiple of the published 100 to 150 points."""
    return_boost: float = 0.5
    """K is raised by this share on return, and settles over the next weeks."""

    def k(self, played: np.ndarray) -> np.ndarray:
        return self.k_scale / (played + self.k_offset) ** self.k_shape


@dataclass(frozen=True)
class Trials:
    """Optuna trials for each study. With 0, the defaults are used."""

    trials: int = 8


@dataclass(frozen=True)
class Comparing(Trials):
    champion: Fitting = Fitting()
