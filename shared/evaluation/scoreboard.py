"""Every back-tested model beside the champion and the market, on the games that they share."""

from dataclasses import asdict

import dataframely as dy
import polars as pl

from shared.data.tables import ByLeague
from shared.evaluation import markets
from shared.evaluation.metrics import log_loss, paired_gap, scores

GAME = ["league", "date", "event_id", "a_id", "b_id"]


class Scoreboard(ByLeague):
    model = dy.String(description="The model, or `market`.")
    first_season = dy.Int32(description="The first season scored.")
    last_season = dy.Int32(description="The last season scored.")
    games = dy.Int64(description="Games forecast. Models differ in this, so compare them by their gaps.")
    log_loss = dy.Float64(description="Mean log loss. Lower is better, and a coin scores 0.693.")
    brier = dy.Float64(description="Mean squared error.")
    accuracy = dy.Float64(description="The share of favourites that won.")
    f1 = dy.Float64(description="F1 for side a winning.")
    auc = dy.Float64(nullable=True, description="Area under the ROC curve, from side a.")
    calibration_error = dy.Float64(description="Mean gap between forecast and observed rates, in 5% bins.")
    gap_to_champion = dy.Float64(nullable=True, description="Log loss minus the champion's, on the same games.")
    gap_to_champion_se = dy.Float64(nullable=True, description="Its standard error.")
    priced_games = dy.Int64(nullable=True, description="Games that the market priced too.")
    market_log_loss = dy.Float64(nullable=True, description="The market's log loss on those.")
    gap_to_market = dy.Float64(nullable=True, description="Log loss minus the market's, on those.")
    gap_to_market_se = dy.Float64(nullable=True, description="Its standard error.")
    bets = dy.Int64(nullable=True, description="Bets of one unit on each side that the model thought underpriced.")
    roi = dy.Float64(nullable=True, description="Profit per unit staked.")
    roi_low = dy.Float64(nullable=True, description="The low end of its 95% interval.")
    roi_high = dy.Float64(nullable=True, description="The high end.")
    verdict = dy.String(nullable=True, description="What that interval allows one to say.")


def with_market(backtest: pl.DataFrame, market: pl.DataFrame) -> pl.DataFrame:
    """Add the market's columns, whichever side it lists first."""
    listed = market.select(*GAME, "p_market", "a_price", "b_price")
    mirrored = listed.with_columns(
        a_id="b_id", b_id="a_id", p_market=1 - pl.col("p_market"), a_price="b_price", b_price="a_price"
    )
    prices = pl.concat([listed, mirrored]).unique(GAME, keep="none")
    return backtest.join(prices, on=GAME, how="left", nulls_equal=True, maintain_order="left")


def scoreboard(backtest: pl.DataFrame, market: pl.DataFrame) -> pl.DataFrame:
    forecasts = with_market(backtest, market)
    champion = forecasts.filter(model="champion").unique(GAME, keep="none", maintain_order=True)
    the_market = champion.drop_nulls("p_market").with_columns(model=pl.lit("market"), p_a="p_market")
    forecasts = pl.concat([forecasts, the_market]).join(
        champion.select(*GAME, p_champion="p_a"), on=GAME, how="left", nulls_equal=True, maintain_order="left"
    )
    rows = [_score(games) for games in forecasts.partition_by("league", "model")]
    board = pl.DataFrame(rows, Scoreboard.create_empty().schema).fill_nan(None)
    return board.sort("league", "gap_to_champion", "model", nulls_last=True)


def _score(games: pl.DataFrame) -> dict[str, object]:
    row: dict[str, object] = {"league": games["league"][0], "model": games["model"][0]}
    row |= {"first_season": games["season"].min(), "last_season": games["season"].max()}
    row |= scores(games["p_a"], games["a_won"])
    for rival in ("champion", "market"):
        if (both := games.drop_nulls(f"p_{rival}")).height:
            gap = paired_gap(both["p_a"], both[f"p_{rival}"], both["a_won"])
            row |= {f"gap_to_{rival}": gap.mean, f"gap_to_{rival}_se": gap.standard_error}
    if (priced := games.drop_nulls("p_market")).height:
        row |= {"priced_games": priced.height, "market_log_loss": log_loss(priced["p_market"], priced["a_won"])}
    if row["model"] != "market" and games["a_price"].count():
        p, won = pl.col("p_a"), pl.col("a_won")
        sides = [games.select(p=p, price="a_price", won=won), games.select(p=1 - p, price="b_price", won=~won)]
        bets = pl.concat(sides).with_columns(stake=(pl.col("p") * pl.col("price") > 1).cast(pl.Float64))
        result = markets.returns(bets)
        row |= asdict(result) | {"verdict": result.verdict}
    return row
