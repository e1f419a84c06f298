"""One model's back-test, which reaches MLflow and leaves the stored back-test as it is."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from shared.data.tables import Market
from shared.errors import PressboxError
from shared.evaluation.walk_forward import only_model
from shared.home import Home
from shared.orchestration.requests import Request
from shared.orchestration.workspace import open_workspace
from shared.publishing.backtests import score
from shared.sport import Sport


def backtest_one(home: Home, sport: Sport, model: str, changes: Mapping[str, Any], rebuild: bool) -> pl.DataFrame:
    """Its scoreboard, beside the champion of the last whole back-test and the market."""
    with open_workspace(home, sport, changes, Request(rebuild=rebuild)) as workspace:
        if (step := workspace.makers.get("backtest")) is None:
            raise PressboxError(f"{sport.name} has no back-test.")
        workspace.make(*step.inputs)
        market = workspace.table("market") if "market" in workspace.makers else Market.create_empty()
        with only_model(model) as offered:
            rows = workspace.run(step, {})["backtest"].read()
        if (own := rows.filter(model=model)).is_empty():
            others = ", ".join(sorted((offered | set(rows["model"])) - {model})) or "none"
            raise PressboxError(f"No {sport.name} game was forecast by a model called {model!r}. Others: {others}.")
        if model != "champion" and "backtest" in workspace.tables:
            own = pl.concat([own, workspace.frame("backtest").filter(model="champion")], how="diagonal_relaxed")
        return score(workspace.sport, own, market)
