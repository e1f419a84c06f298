"""What a box score says about a game beyond its margin.

Each component is a home-minus-away difference, less the amount that the margin itself implies. So the weight of
the margin does not depend on box scores being there, and a league without any is rated on its margins.
"""

from collections.abc import Callable
from typing import NamedTuple

import polars as pl

c = pl.col
MARGIN = c("home_score") - c("away_score")
BLOWOUT = 20


class Component(NamedTuple):
    words: str
    edge: pl.Expr
    per_point: float
    """The edge that goes with each point of margin, in Division I regular seasons up to 2022."""


def _edge(of: Callable[[str], pl.Expr]) -> pl.Expr:
    return of("home_") - of("away_")


def _counted(stat: str) -> pl.Expr:
    return _edge(lambda side: c(side + stat))


COMPONENTS = {
    "threes": Component("three-point shooting", _edge(lambda s: 3 * c(f"{s}fg3m") - c(f"{s}fg3a")), 0.29),
    "free_throws": Component("free-throw shooting", _edge(lambda s: c(f"{s}ftm") - 0.7 * c(f"{s}fta")), 0.04),
    "threes_tried": Component("threes attempted", _counted("fg3a"), 0.02),
    "free_throws_tried": Component("free throws attempted", _counted("fta"), 0.2),
    "turnovers": Component("turnovers", _counted("tov"), -0.14),
    "rebounds": Component("offensive rebounds", _counted("orb"), 0.04),
    "assists": Component("assists", _counted("ast"), 0.29),
    "steals": Component("steals", _counted("stl"), 0.1),
    "blocks": Component("blocks", _counted("blk"), 0.06),
    "fouls": Component("fouls", _counted("pf"), -0.1),
    "winning": Component("winning, whatever the margin", 5 * MARGIN.sign(), 0.24),
    "overtime": Component("points won in overtime", MARGIN * (c("overtimes") > 0), 0.0),
    "blowouts": Component(f"points beyond a margin of {BLOWOUT}", MARGIN - MARGIN.clip(-BLOWOUT, BLOWOUT), 0.25),
}


def with_components(games: pl.DataFrame) -> pl.DataFrame:
    """Add `margin` and each component, null where the result or box score is lacking."""
    beyond = {name: part.edge - part.per_point * MARGIN for name, part in COMPONENTS.items()}
    return games.with_columns(margin=MARGIN, **beyond)
