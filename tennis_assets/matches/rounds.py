"""Rounds and levels of play."""

import polars as pl

c = pl.col

# Sources name early rounds by the players left (R32) or by count (R1); both sort correctly within one event.
STAGES = {
    **{"Q1": 0, "Q2": 1, "Q3": 2, "Q4": 3, "ER": 4},
    **{"R128": 5, "R64": 6, "R32": 7, "R16": 8, "R1": 5, "R2": 6, "R3": 7, "R4": 8},
    **{"RR": 9, "QF": 10, "SF": 11, "BR": 12, "F": 13},
}
MAIN_DRAW = STAGES["ER"]
STAGE = c("round").replace_strict(STAGES, default=STAGES["RR"], return_dtype=pl.Int8)
QUALIFYING = c("stage") < MAIN_DRAW
USUAL_FORMAT = pl.when(c("league") == "atp", c("level") == "slam", ~QUALIFYING).then(5).otherwise(3)

LOWER_LEVEL = c("level").is_in(["challenger", "itf"])
TEAM_OR_FRIENDLY = c("level").is_in(["team", "exhibition"])
MAIN_TOUR = ~(LOWER_LEVEL | TEAM_OR_FRIENDLY | QUALIFYING)
SLAM = (c("level") == "slam") & ~QUALIFYING
# Matches between players far below the tour move ratings, but say little about the weights that suit the tour.
NEAR_RANK = 350
_NEAR = (c("level") != "itf") | ((c("winner_rank") < NEAR_RANK) & (c("loser_rank") < NEAR_RANK))
NEAR_THE_TOUR = (c("finish") == "completed") & (~LOWER_LEVEL | (~QUALIFYING & _NEAR)).fill_null(False)
