"""One game state, as a user types it, and what an edition's models make of it."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from cfb_assets.plays.models import decisions
from cfb_assets.plays.models.champions import PlayModels
from cfb_assets.plays.models.overtime import SHOOT_OUTS_FROM
from cfb_assets.plays.models.state import PLAY_SECONDS, QUARTER, States
from shared.errors import PressboxError
from shared.publishing.editions import Edition

ORDINALS = {1: "1st", 2: "2nd", 3: "3rd", 4: "4th"}
TOSS_UP = 0.01
LIMITS = {"down": (1, 4), "distance": (1, 99), "yards_to_goal": (1, 99), "quarter": (1, 20), "lead": (-100, 100)}
LIMITS |= {"timeouts": (0, 3), "opp_timeouts": (0, 3), "spread": (-70, 70)}
COLUMNS = ("expected_points", "win_probability", "success", "if_success", "if_failure")


def play_models(edition: Edition) -> PlayModels:
    parameters = edition.table("play_parameters")
    if parameters.is_empty():
        raise PressboxError(
            f"The edition of {edition.label} has no play-level models, as too few games had plays by then. "
            "Add play-by-play files, or choose a later date."
        )
    if "game_spread" not in parameters["parameter"]:
        raise PressboxError(
            f"The edition of {edition.label} has the play-level models of an earlier version. "
            f"Publish it again with `pressbox run cfb --as-of {edition.as_of}`."
        )
    return PlayModels.from_table(parameters)


@dataclass(frozen=True)
class Game:
    """The time and the score, as the offence sees them. Quarters from 5 are overtimes."""

    quarter: int
    clock: str
    lead: int
    timeouts: int
    opp_timeouts: int
    spread: float
    receives_second_half: bool
    second_possession: bool

    def state(self, edition: Edition, down: int, distance: int, yards_to_goal: int) -> States:
        """Under the rules of the edition's season."""
        typed = vars(self) | {"down": down, "distance": distance, "yards_to_goal": yards_to_goal}
        for name, (least, most) in LIMITS.items():
            if not least <= typed[name] <= most or (name != "spread" and typed[name] % 1):
                kind = "number" if name == "spread" else "whole number"
                raise PressboxError(f"--{name.replace('_', '-')} must be a {kind} from {least} to {most}.")
        if distance > yards_to_goal:
            raise PressboxError("--distance is more than --yards-to-goal. For goal to go, make the two equal.")
        season = edition.as_of.year - (edition.as_of.month <= 2)
        typed |= {"season": season, "expected_margin": -self.spread, "rating_margin": -self.spread}
        typed["receives_second_half"] = self.receives_second_half and self.quarter <= 2
        return States.of(pl.DataFrame([typed | self._time(season)]))

    def _time(self, season: int) -> dict[str, int]:
        if self.quarter <= 4 and self.second_possession:
            raise PressboxError("--second-possession is for overtime, which is --quarter 5 and up.")
        if self.quarter <= 4:
            return {"half": (self.quarter + 1) // 2, "seconds": _seconds(self.clock) + QUARTER * (self.quarter % 2)}
        if self.quarter > 6 and season >= SHOOT_OUTS_FROM:
            raise PressboxError(f"Since {SHOOT_OUTS_FROM}, teams trade two-point plays from the third overtime on.")
        return {"half": 3, "seconds": 0, "overtime_possession": 2 * (self.quarter - 5) + 1 + self.second_possession}


def _seconds(clock: str) -> int:
    time = re.fullmatch(r"(\d\d?)?:([0-5]\d)", clock.strip())
    left = 60 * int(time[1] or 0) + int(time[2]) if time else None
    if left is None or left > QUARTER:
        raise PressboxError(f"{clock!r} is not a time left in a quarter. Write it as M:SS, up to 15:00.")
    return left


def in_words(state: States) -> str:
    down, distance, spot = (int(v[0]) for v in (state.down, state.distance, state.yards_to_goal))
    place = "midfield" if spot == 50 else f"the opponent's {spot}" if spot < 50 else f"its own {100 - spot}"
    return f"{ORDINALS[down]} and {'goal' if distance == spot else distance} at {place}, {score_in_words(state)}"


def score_in_words(state: States) -> str:
    lead = int(state.lead[0])
    return f"{'up' if lead > 0 else 'down'} {abs(lead)}" if lead else "tied"


def situation(edition: Edition, state: States) -> pl.DataFrame:
    """The state as it stands and then, on fourth down or with time for one play, each choice, best first."""
    overtime, models = state.half[0] == 3, play_models(edition)
    if not overtime and state.seconds[0] == 0:
        raise PressboxError("At 0:00 the half is over. For its last play, use --clock 0:01.")
    _check_overtime_lead(state, scored=0)
    now = {"choice": "now", "win_probability": models.win_probability(state)[0]}
    now["expected_points"] = None if overtime else models.expected_points(state)[0]
    if state.down[0] < 4 and (overtime or state.seconds[0] > PLAY_SECONDS):
        return _table([now])
    choices = _best_first(decisions.fourth_down(models, state.but(down=4)))
    choices = [choice for choice in choices if state.down[0] == 4 or choice["choice"] != "punt"]
    now["win_probability"] = min(now["win_probability"], choices[0]["win_probability"])
    return _table([now, *choices])


def two_point(edition: Edition, state: States) -> pl.DataFrame:
    """The kick and the two-point try, best first, for a team whose lead counts its touchdown's six points."""
    _check_overtime_lead(state, scored=6)
    return _table(_best_first(decisions.tries(play_models(edition), state))).drop("expected_points")


def advice(rows: pl.DataFrame) -> str:
    """A toss-up is a gap of under a point, unless that is much of the chance that either side has left."""
    choices = rows.filter(pl.col("choice") != "now").select("choice", "win_probability").rows()
    if len(choices) < 2:
        return ""
    (best, most), (second, next_most) = choices[:2]
    if most - next_most < np.clip(min(most, 1 - next_most) / 5, TOSS_UP / 5, TOSS_UP):
        return f"Too close to call between {best} and {second}."
    return f"Best: {best}, by {100 * (most - next_most):.1f} percentage points."


def _check_overtime_lead(state: States, scored: int) -> None:
    possible = (0,) if state.overtime_possession[0] % 2 else (0, -3, -6, -7, -8)
    if state.half[0] == 3 and state.lead[0] - scored not in possible:
        raise PressboxError(
            f"On this possession of an overtime, --lead can only be {', '.join(str(n + scored) for n in possible)}. "
            "The team that has the ball last takes --second-possession."
        )


def _best_first(choices: dict[str, decisions.Choice]) -> list[dict[str, Any]]:
    """A punt neither succeeds nor fails."""
    rows = [
        {"choice": name, "win_probability": choice.win_probability[0]}
        | {column: values[0] for column, values in choice._asdict().items() if name != "punt"}
        for name, choice in choices.items()
        if not np.isnan(choice.success[0])
    ]
    return sorted(rows, key=lambda row: -row["win_probability"])


def _table(rows: list[dict[str, Any]]) -> pl.DataFrame:
    return pl.DataFrame(rows, {"choice": pl.String, **dict.fromkeys(COLUMNS, pl.Float64)})
