"""Every model, on seasons that it never saw."""

import polars as pl

from cfb_assets import LEAGUE, tables
from cfb_assets.assets.graph import graph
from cfb_assets.models.state import snaps_of
from cfb_assets.plays.training import plays_of
from cfb_assets.teams.champion import Champion
from shared.data.tables import Backtest, Market
from shared.evaluation.lines import market_forecasts
from shared.evaluation.tracking import Tracker
from shared.evaluation.walk_forward import score_ratings, walk_forward
from shared.ratings.margin_model import outcomes

c = pl.col
SPREAD_SD = 15.5
"""How far margins fall from the spread."""
PLAY_TABLES = {
    "next_score_backtest": tables.NextScoreBacktest,
    "win_probability_backtest": tables.WinProbabilityBacktest,
    "play_scoreboard": tables.PlayScoreboard,
    "field_position": tables.FieldPosition,
}


@graph.table(Backtest, "backtest")
def backtest(features: pl.DataFrame, elo: pl.DataFrame, tracker: Tracker) -> pl.DataFrame:
    """Games between FBS teams, forecast by Elo, by scores alone and by a champion fitted on earlier seasons."""
    games = outcomes(features).join(elo.select("game_id", "p_home"), on="game_id", maintain_order="left")
    scored = c("between_fbs") & (c("season") > c("season").min())
    return pl.concat(
        [
            walk_forward(tracker, "champion", LEAGUE, games, Champion.fit, scored=scored),
            walk_forward(
                tracker, "scores_only", LEAGUE, games.with_columns(play_edge=0.0), Champion.fit, scored=scored
            ),
            score_ratings(tracker, "elo", LEAGUE, games.filter(scored), "p_home"),
        ]
    )


@graph.table(Market, "backtest")
def market(games: pl.DataFrame, lines: pl.DataFrame) -> pl.DataFrame:
    """The market's chance of a home win: from prices where there are some, and else from the spread."""
    return market_forecasts(games.join(lines, on="game_id", maintain_order="left"), outcomes(games), SPREAD_SD)


@graph.tables("backtest", **PLAY_TABLES)
def play_backtests(plays: pl.DataFrame, valued_games: pl.DataFrame, tracker: Tracker) -> tuple[pl.DataFrame, ...]:
    """The play-level models, leaving one season out. Empty unless two seasons have plays."""
    from cfb_assets.plays.validation import testable, validate

    snaps = snaps_of(plays_of(testable(valued_games), plays))
    return validate(snaps, tracker) if snaps.height else tuple(table.create_empty() for table in PLAY_TABLES.values())
