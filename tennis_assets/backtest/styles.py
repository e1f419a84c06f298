"""Styles of player, as clusters of serve and return profiles."""

import numpy as np
import polars as pl
from sklearn.cluster import KMeans

from tennis_assets.ratings.conditions import Conditions

STYLES = 4
UNKNOWN = STYLES
FEWEST_PROFILES = 200


def styles(conditions: Conditions) -> np.ndarray:
    """Each side's style before each match: 0 leans most on the return, and `STYLES - 1` most on the serve.

    A year's clusters are fitted on the year before. Players without serve statistics are UNKNOWN.
    """
    line = conditions.timeline
    aces = line.sides("aces") / line.sides("served") - 0.05
    profiles = np.stack([conditions.serving, conditions.returning, conditions.usual("aces", aces)], axis=-1)
    known = conditions.serving != 0
    year = np.broadcast_to(line.column(pl.col("date").dt.year()), known.shape)
    style = np.full(known.shape, UNKNOWN)
    for season in np.unique(year):
        earlier, now = profiles[known & (year == season - 1)], known & (year == season)
        if len(earlier) >= FEWEST_PROFILES and now.any():
            spread = earlier.std(axis=0) + 1e-9
            clusters = KMeans(STYLES, n_init=1, random_state=0).fit(earlier / spread)
            serve, returns, _ = clusters.cluster_centers_.T
            style[now] = np.argsort(np.argsort(serve - returns))[clusters.predict(profiles[now] / spread)]
    return style
