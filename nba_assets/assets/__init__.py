"""The NBA's assets. Each module adds its steps to the one graph."""

from nba_assets.assets import backtests, data, edition, elastic  # noqa: F401
from nba_assets.assets.wiring import graph

__all__ = ["graph"]
