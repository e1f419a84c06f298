"""Down, distance, spot and gain, checked against a play's own words and the plays around it."""

import polars as pl

from cfb_assets.plays.cleaning.sequence import GAME_HALF, KICKOFF, LONGEST_PENALTY
from cfb_assets.plays.models.kicking import HOLD
from cfb_assets.plays.models.state import TOUCHBACK

c = pl.col
KICKOFF_SPOT, DEEPEST_KICKOFF = 65, 85
LONGEST_GOAL_TO_GO, LONGEST_DISTANCE = 30, 59


def repair_field(plays: pl.DataFrame) -> pl.DataFrame:
    """A distance of 0 means "and goal", and marks touchdowns: it is replaced, as is any impossible down or spot."""
    plays = _unmirrored(plays.with_columns(yards_gained=_gain(), kick_spot=_kick_spot()))
    farthest = pl.when(c("kind") == "field_goal").then(60).otherwise(99)
    spot = pl.when(c("yards_to_goal").is_between(1, farthest) & ~KICKOFF).then("yards_to_goal")
    same_side = c("offense_is_home") == c("offense_is_home").shift(1)
    carried_on = pl.when(same_side).then((spot - c("yards_gained")).shift(1))
    worked_back = pl.when(same_side.shift(-1)).then(spot.shift(-1) + c("yards_gained"))
    run_in = pl.when(c("plain") & (c("score") == 7) & (c("yards_gained") > 0)).then("yards_gained")
    repaired = pl.coalesce(run_in, spot, "kick_spot", carried_on, worked_back, TOUCHBACK).over(GAME_HALF).clip(1, 99)
    # A kick from farther back, after a safety or a flag, moves the usual start up by as much. A shorter one does not.
    set_back = pl.when(c("yards_to_goal").is_between(KICKOFF_SPOT, DEEPEST_KICKOFF)).then("yards_to_goal")
    usual_start = TOUCHBACK + KICKOFF_SPOT - set_back.otherwise(KICKOFF_SPOT)

    usual_down = pl.when(c("kind").is_in(["punt", "field_goal"])).then(4).otherwise(1)
    has_down = c("down").is_between(1, 4).fill_null(False) & ~KICKOFF
    distance = (
        pl.when(has_down & c("distance").is_between(1, LONGEST_DISTANCE))
        .then("distance")
        .when(has_down & (c("yards_to_goal") <= LONGEST_GOAL_TO_GO))
        .then("yards_to_goal")
        .otherwise(10)
    )
    return plays.with_columns(yards_to_goal=pl.when(KICKOFF).then(usual_start).otherwise(repaired)).with_columns(
        down=pl.when(has_down).then("down").otherwise(usual_down).cast(pl.Int64),
        distance=pl.min_horizontal(distance, "yards_to_goal"),
    )


def _number(pattern: str, among: pl.Expr | bool = True) -> pl.Expr:
    """Extracting is slow, so the rows that are not `among` those wanted are spared it."""
    return pl.when(among).then("text").str.extract(pattern).cast(pl.Int64, strict=False)


def _gain() -> pl.Expr:
    """The feed works a gain out from the spots, so a wrong spot spoils it. A plain play's words are safer."""
    worded = pl.coalesce(
        -_number(r"loss of (\d\d?) y"),
        -_number(r"for (\d\d?) yards? loss"),
        _number(r"for (-?\d\d?) y"),
        _number(r" (\d\d?) yd (?:run|pass)"),
        pl.when(c("text").str.contains("no gain|incomplete")).then(0),
    )
    return pl.coalesce(pl.when("plain").then(worded), pl.when(c("yards_gained").abs() <= 100).then("yards_gained"))


def _kick_spot() -> pl.Expr:
    return _number(r"(\d\d) ?(?:yd|yard)", c("kind") == "field_goal") - HOLD


def _unmirrored(plays: pl.DataFrame) -> pl.DataFrame:
    """Some spots are measured from the wrong end zone: one play's, a drive's or a whole game's."""
    spot, gain = c("yards_to_goal"), c("gain")

    def fits(start: pl.Expr) -> pl.Expr:
        """A run of 2 "to the 7" starts at the 5 or the 9, and only one of those is this spot or its mirror image."""
        ends_right = (start - gain - 50).abs() == (c("end_line") - 50).abs()
        by_words = pl.when(c("score") == 7).then(start == gain).otherwise(ends_right)
        return pl.when("plain").then(by_words).otherwise((start - c("kick_spot")).abs() <= 2).fill_null(False)

    def strays(start: pl.Expr) -> pl.Expr:
        return pl.min_horizontal((start - c("came_from")).abs(), (start - c("went_to")).abs())

    # The spots that words vouch for, before and after a play, each tell where the gains between them would put it.
    so_far = gain.cum_sum() - gain
    origin = c("vouched") + so_far
    # Within the possession. A window would say so more simply, but far more slowly.
    source = pl.when(c("vouched").is_not_null()).then("possession")
    before = pl.when(source.shift(1).forward_fill() == c("possession")).then(origin.shift(1).forward_fill())
    after = pl.when(source.shift(-1).backward_fill() == c("possession")).then(origin.shift(-1).backward_fill())
    own, mirrored = fits(spot), fits(100 - spot)
    mirror_gains = strays(spot) - strays(100 - spot)
    flip = (
        pl.when(c("vouched").is_null())
        .then((mirror_gains > LONGEST_PENALTY) & (strays(100 - spot) <= LONGEST_PENALTY))
        .otherwise((c("vouched") != spot) & (mirror_gains >= 0).fill_null(True))
    )
    return (
        plays.lazy()
        .with_columns(
            gain=pl.when(c("plain") | (c("yards_gained").abs() <= LONGEST_PENALTY)).then("yards_gained").fill_null(0),
            end_line=_number(r" to the \D*(\d\d?)\b", c("plain")),
            possession=pl.struct(GAME_HALF, "offense_is_home", KICKOFF).rle_id(),
        )
        .with_columns(vouched=pl.when(own != mirrored).then(pl.when(own).then(spot).otherwise(100 - spot)))
        .with_columns(came_from=before - so_far, went_to=after - so_far)
        .with_columns(yards_to_goal=pl.when(flip & ~KICKOFF).then(100 - spot).otherwise(spot))
        .select(plays.columns)
        .collect()
    )
