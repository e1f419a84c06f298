"""What a box score says about a game beyond its margin.

Each component is a home-minus-away difference, less the amount that the margin itself implies. So the weight of
the margin does not depend on box scores being there, and a league without any is rated on its margins.
"""

import polars as pl

from ncaa_assets.boxes import STATS
from ncaa_assets.settings import RatingSettings

c = pl.col
MARGIN = c("home_score") - c("away_score")
WIN_POINTS = 5
"""Only a unit, which makes a win about as large as the other components."""
COMPONENTS = {
    "threes": "three-point shooting",
    "free_throws": "free-throw shooting",
    "threes_tried": "threes attempted",
    "free_throws_tried": "free throws attempted",
    "turnovers": "turnovers",
    "rebounds": "offensive rebounds",
    "assists": "assists",
    "steals": "steals",
    "blocks": "blocks",
    "fouls": "fouls",
    "winning": "winning, whatever the margin",
    "overtime": "points won in overtime",
    "blowouts": "points beyond a wide margin",
}


def with_components(games: pl.DataFrame, settings: RatingSettings) -> pl.DataFrame:
    """Add `margin` and each component, null where the result or box score is lacking."""
    edge = {stat: c(f"home_{stat}") - c(f"away_{stat}") for stat in STATS}
    edges = {
        "threes": 3 * edge["fg3m"] - edge["fg3a"],
        "free_throws": edge["ftm"] - settings.free_throw_worth * edge["fta"],
        "threes_tried": edge["fg3a"],
        "free_throws_tried": edge["fta"],
        "turnovers": edge["tov"],
        "rebounds": edge["orb"],
        "assists": edge["ast"],
        "steals": edge["stl"],
        "blocks": edge["blk"],
        "fouls": edge["pf"],
        "winning": WIN_POINTS * MARGIN.sign(),
        "overtime": MARGIN * (c("overtimes") > 0),
        "blowouts": MARGIN - MARGIN.clip(-settings.blowout, settings.blowout),
    }
    beyond = {name: edges[name] - settings.per_point[name] * MARGIN for name in COMPONENTS}
    return games.with_columns(margin=MARGIN, **beyond)
