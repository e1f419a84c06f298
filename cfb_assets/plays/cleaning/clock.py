"""The time at the snap, from a feed that gives the time at the whistle, or none.

Where a game's clock is kept only on scores, kicks at goal and changes of possession, a play's own reading gives its
outcome away. So would interpolating toward the next one. Such a clock is run on at the usual pace instead.
"""

import polars as pl

from cfb_assets.plays.cleaning.sequence import GAME, GAME_QUARTER, KICKOFF
from cfb_assets.plays.models.state import PLAY_SECONDS, QUARTER
from cfb_assets.plays.settings import ClockSettings

c = pl.col
LONGEST_PLAY = 15


def wind_clock(rows: pl.DataFrame, settings: ClockSettings) -> pl.DataFrame:
    """Add `seconds` left in the half, and `clock_known` where that is no estimate."""
    reading, last = c("clock"), c("last_clock")
    scrimmage, fresh = c("kind").is_in(["rush", "pass"]), reading != last
    same_side = c("offense_is_home") == c("offense_is_home").shift(1)
    carried = scrimmage & (c("score") == 0) & same_side.shift(-1)
    incomplete = c("label").str.contains("incomplet")

    kept_every_play = fresh.filter(scrimmage & (c("score") == 0)).mean().over(GAME).fill_null(1) > 0.5
    telling = (c("score") != 0) | (c("kind") == "field_goal")
    hidden = ~kept_every_play & telling & (same_side | KICKOFF.shift(1)) & ~KICKOFF
    at_whistle = fresh & (c("kind") != "stoppage") & (kept_every_play | telling)
    stood = ((~carried | incomplete) & ~KICKOFF).shift(1) & (last - reading <= LONGEST_PLAY)
    before_play = pl.when(stood).then(last).otherwise(pl.min_horizontal(last, reading + PLAY_SECONDS))
    stamp = c("stamp").struct
    stamped = (60 * stamp[0].cast(pl.Int64) + stamp[1].cast(pl.Int64)).clip(0, QUARTER)

    used = pl.when(carried).then(pl.when(incomplete).then(PLAY_SECONDS).otherwise(settings.running)).otherwise(0)
    # Teams hurry as time runs out, so the estimate nears zero and never gets there.
    start = c("start").cast(pl.Float64).clip(1)
    left = (start * (-c("since") / start).exp()).ceil().clip(1) + QUARTER * (c("period") % 2)
    return (
        rows.lazy()
        .with_columns(stamp=c("text").str.extract_groups(r"^\((\d\d?):(\d\d)\)"))
        .with_columns(reading.clip(0, QUARTER).forward_fill().over(GAME_QUARTER).fill_null(QUARTER), stamped=stamped)
        .with_columns(last_clock=reading.shift(1, fill_value=QUARTER).over(GAME_QUARTER), used=used)
        .with_columns(hidden=hidden.fill_null(False), snap=pl.when(at_whistle & (last > reading)).then(before_play))
        .with_columns(shown=pl.when("hidden").then(last).otherwise(reading))
        .with_columns(start=pl.coalesce("stamped", pl.when(~c("hidden")).then("snap"), "shown"))
        .with_columns(spell=pl.struct(GAME_QUARTER, "start").rle_id())
        .with_columns(since=c("used").cum_sum().over("spell") - c("used"))
        .with_columns(
            seconds=pl.when(c("half") < 3).then(left).otherwise(0).cast(pl.Int64), clock_known=c("since") == 0
        )
        .select(*rows.columns, "seconds", "clock_known")
        .collect()
    )
