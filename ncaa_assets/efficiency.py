"""Opponent-adjusted offence, defence and tempo for one league's season."""

import numpy as np
import polars as pl
from scipy import sparse

from ncaa_assets.boxes import by_team, possessions

c = pl.col

# Each team starts with this many average games, so that its first results do not run away with it.
PRIOR_GAMES = 0.5


def adjusted_efficiency(results: pl.DataFrame) -> pl.DataFrame:
    """Points scored and allowed per 100 possessions, and possessions per 40 minutes, against an average team.

    Teams with no box score are left out.
    """
    sides = by_team(results).with_columns(trips=(possessions() + possessions("opp_")) / 2).filter(c("trips") > 0)
    teams = sides["team_id"].unique().sort()
    if teams.is_empty():
        return pl.DataFrame(schema={"team_id": pl.String} | dict.fromkeys(("offence", "defence", "tempo"), pl.Float64))
    identity = sparse.eye_array(len(teams), format="csr")
    own, other = (identity[teams.search_sorted(sides[side]).to_numpy()] for side in ("team_id", "opp_id"))
    scoring = (100 * sides["score"] / sides["trips"]).to_numpy()
    pace = (sides["trips"] * 40 / (40 + 5 * sides["overtimes"])).to_numpy()
    effects = _ridge(sparse.hstack([own, other, sparse.csr_array(sides.select("venue").to_numpy())]), scoring)
    offence, defence = effects[:-1].reshape(2, -1)
    return pl.DataFrame({"team_id": teams, "offence": offence, "defence": defence, "tempo": _ridge(own + other, pace)})


def _ridge(design: sparse.csr_array, observed: np.ndarray) -> np.ndarray:
    """Each column's effect, added to the league's mean."""
    gram = (design.T @ design).toarray() + PRIOR_GAMES * np.eye(design.shape[1])
    return observed.mean() + np.linalg.solve(gram, design.T @ (observed - observed.mean()))
