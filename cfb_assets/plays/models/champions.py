"""The play-level models that an edition publishes, and their form as a table of plain numbers."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Self, TypeVar

import numpy as np
import polars as pl

from cfb_assets.plays.models import decisions
from cfb_assets.plays.models.endgame import chance_by_rules, points_by_rules
from cfb_assets.plays.models.grid import Grid
from cfb_assets.plays.models.kicking import Kicking
from cfb_assets.plays.models.network import Network
from cfb_assets.plays.models.next_score import NextScore
from cfb_assets.plays.models.overtime import chance_in_overtime
from cfb_assets.plays.models.scrimmage import Scrimmage
from cfb_assets.plays.models.state import HALF, POINTS, States, snaps_of
from cfb_assets.plays.models.win_probability import WinProbability
from cfb_assets.plays.settings import EndgameSettings, InGameSettings, InputSettings

Numbers = TypeVar("Numbers")


@dataclass(frozen=True)
class PlayModels:
    wins: WinProbability
    kicking: Kicking
    scrimmage: Scrimmage
    endgame: EndgameSettings

    @classmethod
    def fit(cls, plays: pl.DataFrame, settings: InGameSettings) -> Self:
        """`plays` are clean, in order of play, and have `expected_margin`, `rating_margin` and `form`."""
        snaps = snaps_of(plays)
        wins = WinProbability.fit(snaps, NextScore.fit(snaps, settings), settings)
        return cls(wins, Kicking.fit(plays, settings.priors), Scrimmage.fit(snaps, settings.priors), settings.endgame)

    def __getstate__(self) -> dict[str, Any]:
        """Without the grid, so that using a model changes neither its pickle nor its hash."""
        return {name: value for name, value in vars(self).items() if name != "grid"}

    @property
    def next_score(self) -> NextScore:
        return self.wins.next_score

    @cached_property
    def grid(self) -> Grid:
        return Grid(self.scrimmage, self.kicking, self.endgame)

    def expected_points(self, states: States) -> np.ndarray:
        """Between even teams."""
        return self.next_scores(states) @ self.kicking.values

    def next_scores(self, states: States, even: bool = True) -> np.ndarray:
        """The network's probabilities. It has seen few snaps in a half's last seconds, so there the rules cap them."""
        p, last = self.next_score.probabilities(states, even), states.seconds < self.endgame.last_seconds
        if last.any():
            s, scores = states[last], p[last] * (POINTS != 0)
            most = np.maximum(points_by_rules(self.grid, s), 0.01) / (1 - (s.seconds / self.endgame.last_seconds) ** 2)
            scores *= np.minimum(most / np.maximum(scores @ POINTS, 1e-6), 1)[:, None]
            p[last] = scores + np.outer(1 - scores.sum(axis=1), POINTS == 0)
        return p

    def win_probability(self, states: States) -> np.ndarray:
        return self.chances(states)["wp"]

    def chances(self, states: States) -> dict[str, np.ndarray]:
        """The offence's chance of winning, `wp`, and on fourth downs that with each choice, such as `wp_go`.

        However teams usually play a fourth down, they do no better than its best choice.
        """
        chances, fourth = {"wp": self.before_snap(states)}, states.down == 4
        for name, choice in decisions.fourth_down(self, states[fourth]).items():
            chances[f"wp_{name}"] = np.full(len(states), np.nan)
            chances[f"wp_{name}"][fourth] = choice.win_probability
        return chances | {"wp": np.fmin(chances["wp"], np.fmax.reduce(list(chances.values())[1:]))}

    def before_snap(self, s: States) -> np.ndarray:
        """The learned model's chance, which gives way to that of the rules as a half runs out."""
        alone, unheard = self.endgame.takeover
        say = np.clip((unheard - s.seconds) / max(unheard - alone, 1), 0, 1)
        chance = np.zeros(len(s))
        for rows, share, model in ((say < 1, 1 - say, self.wins.chance), (say > 0, say, self._by_rules)):
            if rows.any():
                chance[rows] += share[rows] * model(s[rows])
        return chance

    def _by_rules(self, s: States) -> np.ndarray:
        # With no clock, a lead decides the game, unless an overtime's second possession is still to answer it.
        chance = np.where(s.lead == 0, self.grid.between_teams(np.full(len(s), 0.5), s), s.lead > 0)
        for rows, model in (
            (s.half == 1, self._after_the_break),
            ((s.half == 2) & (s.seconds > 0), partial(chance_by_rules, self.grid)),
            (
                (s.half == 3) & ((s.lead == 0) | (s.overtime_possession % 2 == 0)),
                partial(chance_in_overtime, self.grid),
            ),
        ):
            if rows.any():
                chance[rows] = model(s[rows])
        return chance

    def _after_the_break(self, s: States) -> np.ndarray:
        ours = s.receives_second_half > 0
        lead = s.lead + points_by_rules(self.grid, s) * (s.seconds > 0)
        restart = s.but(half=2, seconds=HALF, lead=lead, timeouts=3, opp_timeouts=3, receives_second_half=0)
        spot = self.kicking.kickoff
        receivers = self.wins.chance(restart.first_down(spot).where(ours, restart.handed_over(spot)))
        return np.where(ours, receivers, 1 - receivers)

    def predict(self, frame: pl.DataFrame) -> np.ndarray:
        """Expected points and win probability, side by side."""
        states = States.of(frame)
        return np.column_stack([self.expected_points(states), self.win_probability(states)])

    def to_table(self, **others: float) -> pl.DataFrame:
        """Unlike a pickle, this outlives the code that wrote it and is safe to pass around. `others` ride along."""
        arrays = {
            "wins": self.wins.coefficients,
            **vars(self.kicking),
            **vars(self.scrimmage),
            **vars(self.endgame),
            **vars(self.next_score.scales),
            **others,
        }
        for name, network in (("next_score", self.next_score.network), ("correction", self.wins.correction)):
            for depth, (weight, bias) in enumerate(zip(network.weights, network.biases, strict=True)):
                arrays |= {f"{name}.weight.{depth}": weight, f"{name}.bias.{depth}": bias}
        grids = {name: np.atleast_2d(array) for name, array in arrays.items()}
        return pl.concat(
            pl.DataFrame({"value": grid.ravel().astype(float)}).select(
                parameter=pl.lit(name), row=pl.int_range(pl.len()) // grid.shape[1], value="value"
            )
            for name, grid in grids.items()
        )

    @classmethod
    def from_table(cls, table: pl.DataFrame) -> Self:
        grids = _grids(table)

        def layers(prefix: str) -> list[np.ndarray]:
            return [grids[name].astype(np.float32) for name in sorted(grids) if name.startswith(prefix)]

        scoring, correction = (
            Network(layers(f"{n}.weight"), layers(f"{n}.bias")) for n in ("next_score", "correction")
        )
        next_score = NextScore(scoring, stored(InputSettings, table))
        wins = WinProbability(next_score, grids["wins"][0].astype(np.float32), correction)
        return cls(wins, stored(Kicking, table), stored(Scrimmage, table), stored(EndgameSettings, table))


def stored(kind: type[Numbers], table: pl.DataFrame) -> Numbers:
    """A dataclass of numbers and arrays, from what `PlayModels.to_table` wrote."""
    grids = _grids(table.filter(pl.col("parameter").is_in(list(kind.__annotations__))))
    return kind(**{name: grid.item() if grid.size == 1 else grid.squeeze() for name, grid in grids.items()})


def _grids(table: pl.DataFrame) -> dict[str, np.ndarray]:
    parts = table.group_by("parameter").agg(pl.col("row").max() + 1, "value")
    return {name: np.reshape(values, (rows, -1)) for name, rows, values in parts.iter_rows()}
