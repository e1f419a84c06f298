"""The asset graph. Importing a module adds its steps, in the order in which data flows."""

# isort: off
from cfb_assets.assets.graph import graph
from cfb_assets.assets import cleaning, teams, plays, edition, backtests

__all__ = ["backtests", "cleaning", "edition", "graph", "plays", "teams"]
