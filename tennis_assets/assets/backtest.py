"""The champion beside other models and the market, on past matches."""

import polars as pl

from shared.data.tables import Backtest, Market
from shared.evaluation.markets import fair_probability
from shared.evaluation.tracking import Tracker
from tennis_assets import settings, tables
from tennis_assets.assets.graph import graph
from tennis_assets.sides import by_side, pairings

Frame = pl.DataFrame


@graph.table(Market, "backtest")
def market(known_matches: Frame) -> Frame:
    """The odds of completed matches, without the bookmaker's margin."""
    priced = pairings(known_matches.filter(finish="completed").drop_nulls("winner_odds"), **by_side("odds"))
    p_market = fair_probability(pl.col("a_odds"), pl.col("b_odds"))
    return priced.with_columns(a_price="a_odds", b_price="b_odds", p_market=p_market)


@graph.tables("backtest", backtest=Backtest, elo_features=tables.EloFeatures)
def backtest(
    known_matches: Frame,
    features: Frame,
    league: str,
    tracker: Tracker,
    champion_settings: settings.Fitting,
    features_settings: settings.Features,
    courts_settings: settings.Courts,
    elo_settings: settings.Elo,
    trials_settings: settings.Trials,
) -> dict[str, Frame | None]:
    """Every model's forecasts of the main-tour matches after the development seasons."""
    from tennis_assets.backtest.comparison import compare

    chosen = settings.Settings(
        champion=champion_settings,
        features=features_settings,
        courts=courts_settings,
        elo=elo_settings,
        trials=trials_settings,
    )
    rows, elo_features = compare(tracker, league, known_matches, features, chosen)
    return {
        "backtest": pl.concat([Backtest.create_empty(), *rows], how="diagonal_relaxed"),
        "elo_features": elo_features,
    }


@graph.table(tables.Staking, "backtest")
def staking(backtest: Frame, market: Frame, elo_features: Frame) -> Frame:
    """What the published staking rule would have returned with each model."""
    from tennis_assets.backtest.staking import staking

    return pl.DataFrame(staking(backtest, market, elo_features), tables.Staking.create_empty().schema)


@graph.table(tables.SetsScoreboard, "backtest")
def sets_scoreboard(
    backtest: Frame, features: Frame, known_matches: Frame, league: str, sets_settings: settings.SetsByTour
) -> Frame | None:
    """Straight sets, games, tiebreaks and set scores, as forecast from the champion's back-test and as they were."""
    from tennis_assets.backtest.sets import sets_scoreboard, with_results

    game = ["event_id", "date", "a_id", "b_id"]
    chances = backtest.filter(model="champion").select(*game, "p_a").unique(game, keep="none")
    played = with_results(features.filter("main_tour").join(chances, on=game, maintain_order="left"), known_matches)
    return sets_scoreboard(played, getattr(sets_settings, league)) if played.height else None
