"""What the order of a game's rows shows: which are no plays, who has the ball, and where rows are missing."""

import polars as pl

from cfb_assets.plays.models.state import OVERTIME_SPOT
from shared.data.set_aside import Fault

c = pl.col
GAME, GAME_HALF, GAME_QUARTER = "game", "game_half", "game_quarter"
"""Columns that number them in order. Windows over these are far quicker than over ids."""
KICKOFF, PENALTY = c("kind") == "kickoff", c("kind") == "penalty"
LONGEST_PENALTY = 15
TRY_SPOT = 3


def side(if_home: str | pl.Expr, if_away: str | pl.Expr) -> pl.Expr:
    return pl.when("offense_is_home").then(if_home).otherwise(if_away)


def in_order(rows: pl.DataFrame) -> pl.DataFrame:
    """Put late rows back in their quarter, and add `half`, which is 3 in overtime."""
    period, before, after = c("period"), c("period").shift(1).over(GAME), c("period").shift(-1).over(GAME)
    # A lone row in another quarter is mistyped if it carries on the drive around it, and late otherwise.
    same_drive = (c("offense") == c("offense").shift(1)) & (c("clock") <= c("clock").shift(1))
    mistyped = (before == after) & (period != before) & same_drive & (c("clock") >= c("clock").shift(-1))
    # Some overtimes are filed under the fourth quarter.
    expired = (period == 4) & (c("clock") == 0) & (c("clock").shift(1) == 0) & (c("home_board") == c("away_board"))
    restarted = (expired & (c("down") == 1) & (c("yards_to_goal") == OVERTIME_SPOT)).fill_null(False)
    misfiled = restarted.cum_max().over(GAME) & (period == 4)
    return (
        rows.with_columns(period=pl.when(misfiled).then(5).when(mistyped).then(before).when(period > 0).then(period))
        .with_columns(period.forward_fill().over(GAME).fill_null(1).clip(upper_bound=5))
        .with_columns(period=pl.when((period == 5).sum().over(GAME) == 1).then(period.clip(1, 4)).otherwise(period))
        .with_columns(half=(period + 1) // 2, game_quarter=10 * c(GAME) + period)
        .sort(GAME_QUARTER, maintain_order=True)
        .with_columns(game_half=(10 * c(GAME) + c("half")).set_sorted(), game=c(GAME).set_sorted())
    )


def dead_balls() -> list[Fault]:
    """Stoppages and tries are not among them: those give the clock, the timeouts and the score."""
    repeated = c("claim").is_not_null() & (c("points") == 0) & (c("score").shift(1).over(GAME) != 0)
    return [
        Fault(c("kind") == "other", "neither its type nor its text says what happened"),
        Fault(repeated, "it repeats the score before it"),
    ]


def out_of_place() -> list[Fault]:
    """Rows that cannot be a down or a kickoff where they stand. `score` is still the home team's."""
    scoreless = c("score") == 0
    last_score = c("score").shift(1).over(GAME_HALF)
    played = pl.when(~PENALTY | ~scoreless)
    after_score = played.then(~scoreless).forward_fill().over(GAME_HALF).fill_null(True)
    kickoff_next = played.then(KICKOFF).backward_fill().over(GAME_HALF).fill_null(after_score)
    scorer_again = last_score * side(pl.lit(1), pl.lit(-1)) >= 3
    before_kickoff = KICKOFF.shift(-1).over(GAME_HALF)
    like_a_try = before_kickoff.fill_null(c("half") < 3) | (c("yards_to_goal") <= TRY_SPOT)
    return [
        Fault(PENALTY & scoreless & kickoff_next, "it is a flag between a score and its kickoff"),
        Fault(~KICKOFF & scoreless & scorer_again & like_a_try, "it is a try, or out of order"),
        Fault(KICKOFF & scoreless & before_kickoff, "the kick was taken again"),
        Fault(KICKOFF & scoreless & (last_score == 0), "it is a kickoff that follows no score"),
    ]


def with_receivers(plays: pl.DataFrame) -> pl.DataFrame:
    """Give each kickoff to the receiving team. The feed means to name the kicking team, and sometimes does not."""
    last_score = c("score").shift(1).over(GAME_HALF)
    by_rule = pl.when(last_score != 0).then((last_score < 0) != (last_score.abs() == 2))
    ordinary = ~pl.when(KICKOFF).then("text").str.contains("fumble|muff|on-?side|recover")
    next_up = pl.when(c("score") == 0).then(c("offense_is_home").shift(-1).over(GAME_HALF))
    by_sequel = pl.when(ordinary).then(pl.when(c("score").abs() == 7).then(c("score") > 0).otherwise(next_up))
    receiver = pl.coalesce(by_rule, by_sequel, ~c("offense_is_home"))
    return plays.with_columns(offense_is_home=pl.when(KICKOFF).then(receiver).otherwise("offense_is_home"))


def label(plays: pl.DataFrame) -> pl.DataFrame:
    """Add who keeps the ball, the drives, and the next score in the half. `score` is now the offence's."""
    sign, scoring = side(pl.lit(1), pl.lit(-1)), pl.when(c("score") != 0)
    new_side = pl.any_horizontal(c(name).ne_missing(c(name).shift(1)) for name in ("offense_is_home", GAME_HALF))
    in_overtime = c("half") == 3
    # In overtime, the team that ends one period starts the next.
    starts = KICKOFF | new_side | (in_overtime & ~c("kept_ball").shift(1))
    possession = (starts & in_overtime).cum_sum().over(GAME).cast(pl.Int64)
    return (
        _with_gaps(plays)
        .with_columns(drive=starts.cum_sum().over(GAME).cast(pl.Int64), overtime_possession=possession)
        .with_columns(
            period=pl.when(in_overtime).then(4 + (c("overtime_possession") + 1) // 2).otherwise("period"),
            next_score=sign * scoring.then(sign * c("score")).backward_fill().over(GAME_HALF).fill_null(0),
            drives_to_score=(scoring.then("drive").backward_fill().over(GAME_HALF) - c("drive")).fill_null(0),
        )
    )


def overtime_fault() -> pl.Expr:
    """Each period starts level, and has a second possession, which is the other team's, level or behind."""
    possession = c("overtime_possession")
    first_side = c("offense_id").first().over(GAME, "period")
    in_turn = pl.when(possession % 2 == 1).then(c("lead") == 0).otherwise(c("offense_id") != first_side)
    sound = (c("adds_up") & in_turn & c("lead").is_between(-8, 0)).all().over(GAME_HALF)
    answered = ((possession % 2 == 0) | (c("score") < 0)).last().over(GAME_HALF)
    return pl.when((c("half") == 3) & ~(sound & answered)).then(
        pl.lit("its possessions and scores do not lead to the result")
    )


def _with_gaps(plays: pl.DataFrame) -> pl.DataFrame:
    """`gap` marks a play that the next row cannot follow from. Its own words then say who keeps the ball."""

    def says(words: str) -> pl.Expr:
        return c("text").str.contains(words) | c("label").str.contains(words)

    gain, fourth = c("yards_gained").fill_null(0), (c("down") == 4) & ~KICKOFF
    kick = c("kind").is_in(["punt", "field_goal"])
    may_lose = (
        kick
        | says("fumble|intercept|muff|on-?side")
        | (KICKOFF & says("recover"))
        | (fourth & pl.when(PENALTY).then(says("punt|declined|field goal| fg ")).otherwise(gain <= c("distance")))
    )
    must_lose = (kick | says("intercept") | (fourth & c("plain") & (gain < c("distance") - 1))) & ~says(
        "penalty|fumble|muff|block|fake|recover|1st down"
    )
    # No clock ends an overtime, so its last play has to lose the ball or score.
    overtime = c("half") == 3
    handed_over = (c("offense_is_home") != c("offense_is_home").shift(-1)).over(GAME_HALF)
    plays = plays.with_columns(
        may_lose=may_lose,
        must_lose=must_lose,
        changed=handed_over.fill_null(pl.when(overtime).then(True)),
        next_spot=c("yards_to_goal").shift(-1).over(GAME_HALF),
    )
    may_lose, must_lose, changed, next_spot = map(c, ("may_lose", "must_lose", "changed", "next_spot"))
    moved = (c("yards_to_goal") - gain - pl.when(changed).then(100 - next_spot).otherwise(next_spot)).abs()
    wrong_side = pl.when(changed).then(~may_lose).otherwise(must_lose) & changed.is_not_null()
    jumped = (c("plain") & (moved > LONGEST_PENALTY)) | (PENALTY & ~changed & (moved > 2 * LONGEST_PENALTY))
    keeps = pl.when(wrong_side).then(changed).otherwise(~changed).fill_null(True)
    live = c("score") == 0
    gap = pl.when(overtime).then(changed & ~may_lose).otherwise(wrong_side | jumped)
    return plays.with_columns(gap=live & gap.fill_null(False), kept_ball=live & keeps)
