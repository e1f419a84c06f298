"""Price any pairing from the numbers that an edition keeps.

    log-odds = stretch * (score_a - score_b + edge_ab) / sqrt(1 + doubt_a + doubt_b)

The record grades old editions with this formula, so it is fixed: a new model changes the numbers, never the formula.
"""

import polars as pl

from shared.errors import PressboxError
from shared.publishing.editions import Edition

c = pl.col

SURFACES = ("hard", "clay", "grass")
FORMATS = (3, 5)
STANDS_FOR = {"carpet": "hard", "indoor": "hard"}


def price(edition: Edition, pairings: pl.DataFrame) -> pl.DataFrame:
    """`pairings` (a_id, b_id, surface, best_of) with `p_a`, which is null where the edition lacks a player."""
    return priced(edition.table("player_scores"), edition.table("head_to_head"), pairings)


def priced(player_scores: pl.DataFrame, head_to_head: pl.DataFrame, pairings: pl.DataFrame) -> pl.DataFrame:
    asked = pairings.select("a_id", "b_id", c("surface").replace(STANDS_FOR), c("best_of").cast(pl.Int64).replace(1, 3))
    for column, allowed in (("surface", SURFACES), ("best_of", FORMATS)):
        if wrong := set(asked[column]) - set(allowed):
            raise PressboxError(f"{column} must be one of {', '.join(map(str, allowed))}, not {wrong.pop()!r}.")
    scores = player_scores.with_columns(c("best_of").cast(pl.Int64))
    for side in "ab":
        own = scores.select("surface", "best_of", c("id", "score", "doubt", "stretch").name.prefix(f"{side}_"))
        asked = asked.join(own, on=[f"{side}_id", "surface", "best_of"], how="left", maintain_order="left")
    edges = head_to_head.select("a_id", "b_id", "edge")
    edges = pl.concat([edges, edges.select(a_id="b_id", b_id="a_id", edge=-c("edge"))])
    lead = c("a_score") - c("b_score") + c("edge").fill_null(0)
    log_odds = c("a_stretch") * lead / (1 + (c("a_doubt") + c("b_doubt"))).sqrt()
    # Working from the favourite's side makes the two orders add up to 1 exactly, to the last bit.
    favourite = 1 / (1 + (-log_odds.abs()).exp())
    p_a = pl.when(log_odds >= 0).then(favourite).otherwise(1 - favourite).alias("p_a")
    return pairings.with_columns(asked.join(edges, on=["a_id", "b_id"], how="left", maintain_order="left").select(p_a))
