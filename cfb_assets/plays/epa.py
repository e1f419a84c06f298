"""What each play added: the value of the next state, or of the score, less the value of its own."""

from collections.abc import Callable

import numpy as np
import polars as pl

from cfb_assets.plays.efficiency import with_form
from cfb_assets.plays.models.champions import PlayModels
from cfb_assets.plays.models.decisions import kickoff
from cfb_assets.plays.models.gam import WinProbabilityGam
from cfb_assets.plays.models.kicking import USUAL_NET_PUNT, Kicking, spot_after_miss
from cfb_assets.plays.models.state import PLAY_SECONDS, POINTS, TOUCHBACK, States
from cfb_assets.plays.settings import FormSettings

c = pl.col
Valuer = Callable[[States], np.ndarray]
IN_REGULATION = c("half") < 3


def epa_table(plays: pl.DataFrame, models: PlayModels, gam: WinProbabilityGam, form: FormSettings) -> pl.DataFrame:
    """These plays' rows of `cfb.epa`. Digits that mean nothing would double its size."""
    valued = value_plays(with_form(plays, form), models).hstack(value_as_published(plays, gam, models.kicking))
    points, chances = c("^(multinomial_|try_)?ep(a|_after)?$"), c("^(gam_)?wp(a|_after)?$")
    values = points.round(3), chances.round(4), c("wp_go", "wp_kick", "wp_punt")
    return valued.select("game_id", "game_row_number", *(value.cast(pl.Float32) for value in values))


def value_plays(plays: pl.DataFrame, models: PlayModels) -> pl.DataFrame:
    """Add the columns of `cfb.epa` that the champions give, all for the offence, to plays in order."""
    kicking, states = models.kicking, States.of(plays)
    chances, kicks = models.chances(states), (plays["kind"] == "kickoff").to_numpy() & (states.half == 2)
    wp = chances.pop("wp")
    wp[kicks] = 1 - kickoff(models, states[kicks].handed_over(TOUCHBACK), start=states.yards_to_goal[kicks])
    valued = with_epa(plays, models.next_scores, kicking, kicking.values)
    return with_wpa(valued, wp, models.win_probability).with_columns(
        *(pl.Series(name, values, nan_to_null=True) for name, values in chances.items()),
        try_epa=pl.when(c("score").abs() == 7).then(c("points") - c("ep_after")),
    )


def value_as_published(plays: pl.DataFrame, gam: WinProbabilityGam, kicking: Kicking) -> pl.DataFrame:
    """The same by the published models, to which a touchdown is always 7, and overtime a toss-up."""
    wp = np.where(plays["half"] < 3, gam.predict(plays), 0.5)
    valued = with_wpa(with_epa(plays, gam.next_score.probabilities, kicking), wp, gam.chance)
    in_regulation = pl.when(IN_REGULATION).then(c("wp", "wpa"))
    return valued.select(c("ep", "epa").name.prefix("multinomial_"), in_regulation.name.prefix("gam_"))


def blended_probabilities(plays: pl.DataFrame, probabilities: Valuer, kicking: Kicking | None) -> np.ndarray:
    """A next-score model's probabilities, with the field-goal model taking over on attempts."""
    states, kicks = States.of(plays), (plays["kind"] == "field_goal").to_numpy()
    p = probabilities(states)
    if kicking:
        p[kicks] = kicking.blend(probabilities, states[kicks])
    return p


def with_epa(
    plays: pl.DataFrame, probabilities: Valuer, kicking: Kicking | None = None, worth: np.ndarray = POINTS
) -> pl.DataFrame:
    """A turnover flips the sign of the next state's value, and the end of a half is worth nothing.

    `worth` is that of each next score. Overtime has no next score, and so no EPA.
    """
    ep, score = (blended_probabilities(plays, probabilities, kicking) @ worth).astype(float), c("score")
    after = (
        pl.when(score.abs() == 7)
        .then(score.sign() * float(worth[0]))
        .when(score != 0)
        .then(score)
        .when("gap")
        .then(_across_gaps(plays, lambda states: probabilities(states) @ worth, other_side=0))
        .otherwise(_next(c("ep"), -c("ep")).over("game_id", "half").fill_null(0))
    )
    return (
        plays.with_columns(ep=pl.when(IN_REGULATION).then(pl.Series(ep)))
        .with_columns(ep_after=pl.when(IN_REGULATION).then(after))
        .with_columns(epa=c("ep_after") - c("ep"))
    )


def with_wpa(plays: pl.DataFrame, wp: np.ndarray, chance: Valuer) -> pl.DataFrame:
    """The last play ends in the result or, if the overtime that follows is missing, in an even chance."""
    result = pl.when(c("lead") + c("points") == 0).then(0.5).otherwise(c("offense_won").cast(pl.Float64))
    following = _next(c("wp"), 1 - c("wp")).over("game_id").fill_null(result)
    after = pl.when("gap").then(_across_gaps(plays, chance, other_side=1)).otherwise(following)
    return plays.with_columns(wp=wp).with_columns(wp_after=after).with_columns(wpa=c("wp_after") - c("wp"))


def _next(ours: pl.Expr, theirs: pl.Expr) -> pl.Expr:
    return pl.when(c("offense_id").shift(-1) == c("offense_id")).then(ours.shift(-1)).otherwise(theirs.shift(-1))


def _across_gaps(plays: pl.DataFrame, value: Valuer, other_side: float) -> pl.Series:
    """Before each gap, the value of the state that the play's words imply. The two teams' add up to `other_side`."""
    rows = plays.filter("gap")
    kind, kept = rows["kind"].to_numpy(), rows["kept_ball"].to_numpy()
    s, gain = States.of(rows), rows["yards_gained"].fill_null(0).to_numpy()
    s, flag, spot = s.after(np.clip(s.seconds - 1, 0, PLAY_SECONDS)), kind == "penalty", s.yards_to_goal
    gain = np.select([kind == "kickoff", flag], [0, gain.clip(-15, 15)], gain).clip(spot - 99, spot - 1)
    down = np.minimum(s.down + np.isin(kind, ["rush", "pass"]), 4)
    short = s.but(down=down, distance=np.maximum(s.distance - gain, 1), yards_to_goal=spot - gain)
    ours = s.first_down(spot - gain).where(gain >= s.distance, short)
    kicked = [100 - spot + USUAL_NET_PUNT[spot.astype(int)], spot_after_miss(spot)]
    theirs = s.handed_over(np.select([kind == "punt", kind == "field_goal"], kicked, 100 - spot))
    values, everywhere = value(ours.where(kept, theirs)), np.zeros(plays.height)
    everywhere[plays["gap"].to_numpy()] = np.where(kept, values, other_side - values)
    return pl.Series(everywhere)
