"""The published method's features, for the models that the champion is compared with."""

import numpy as np
import polars as pl

from shared.evaluation.markets import fair_probability
from tennis_assets.backtest.styles import UNKNOWN, styles
from tennis_assets.features.players import Named
from tennis_assets.matches.rounds import LOWER_LEVEL, MAIN_TOUR, QUALIFYING
from tennis_assets.ratings.conditions import UNRANKED, Conditions, rank_score
from tennis_assets.ratings.elo import elo_ratings, match_chance, plain_elo
from tennis_assets.ratings.ledger import Ledger, joint_key
from tennis_assets.settings import Elo
from tennis_assets.sides import a_less_b, pairings

c = pl.col

FORM_DAYS = 21
SET_RATINGS = ("elo", "court_elo", "recent_elo", "mixed_elo", "mixed_elo_2", "margin_elo")


def elo_feature_table(conditions: Conditions, elo: Elo) -> pl.DataFrame:
    """Side a's features less side b's, for completed matches at tour events."""
    line = conditions.timeline
    rows = np.flatnonzero(line.column(~LOWER_LEVEL & (c("finish") == "completed")))
    ratings = elo_ratings(line, elo)
    gap = a_less_b(line.matches, rows)
    return pairings(line.matches[rows], "best_of", main_tour=MAIN_TOUR).with_columns(
        fewest_sets=ratings["sets"][rows].min(axis=1),
        **{name: gap(values).astype(np.float32) for name, values in _features(conditions, ratings)},
    )


def _features(conditions: Conditions, ratings: dict[str, np.ndarray]) -> Named:
    line = conditions.timeline
    completed, earlier, listed = line.completed, line.earlier("method"), line.ledger("listed", line.who, True)
    yield "rank", rank_score(np.nan_to_num(line.sides("rank"), nan=UNRANKED))
    yield "plain_elo", plain_elo(line, completed & line.column(~LOWER_LEVEL & ~QUALIFYING))
    yield from ((name, ratings[name]) for name in (*SET_RATINGS, "peak_elo"))
    yield from ((name, np.log1p(ratings[name])) for name in ("days_since_peak", "sets", "court_sets"))

    def form(surprise: np.ndarray) -> np.ndarray:
        return listed.window(np.where(completed, surprise, line.won - 1), FORM_DAYS)

    def mean(values: np.ndarray, ledger: Ledger, prior: float) -> np.ndarray:
        """Shrunk towards 0 by `prior` matches, so that one upset is not an outlier."""
        return ledger.mean(values, np.isfinite(values), prior)

    mixed = ratings["mixed_elo"]
    surprise = line.won - match_chance(mixed - mixed[:, ::-1], line.column(c("best_of")))
    their_style = styles(conditions)[:, ::-1]
    here, pair, on_surface, against_style = (
        line.ledger("record", joint_key(line.who, key), completed & counts)
        for key, counts in (
            (conditions.venue, True),
            (line.who[:, ::-1], True),
            (conditions.surface, True),
            (their_style, their_style != UNKNOWN),
        )
    )
    yield "form", form(surprise)
    yield "elo_gained", earlier.window(ratings["elo_after"] - ratings["elo"], FORM_DAYS, taper=1)
    yield "recent_matches", earlier.window(1, FORM_DAYS)
    yield "fatigue", earlier.total(line.games.sum(axis=1, keepdims=True), 3)
    yield "tournament_wins", np.log1p(here.total(line.won))
    yield "tournament_record", mean(surprise, here, 5)
    yield "head_to_head", mean(line.won, pair, 3)
    yield "style_record", mean(surprise, against_style, 20)
    yield "surface_record", mean(surprise, on_surface, 20)

    favoured = line.column(fair_probability(c("winner_odds"), c("loser_odds")))
    profit = np.where(completed, line.won * line.sides("odds") - 1, np.nan)
    bets = earlier.window(np.isfinite(profit), FORM_DAYS)
    yield "odds_form", form((1 - favoured) * [1, -1])
    yield "roi_recent", earlier.window(profit, FORM_DAYS) / (3 + bets)
    yield "roi_head_to_head", mean(profit, pair, 3)
    yield "roi_style", mean(profit, against_style, 20)
