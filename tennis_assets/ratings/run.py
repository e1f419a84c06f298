"""The champion's filters, run over one timeline."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.special import expit

from tennis_assets.ratings.conditions import Conditions
from tennis_assets.ratings.serve import Serving, serving
from tennis_assets.ratings.strength import LOG_ODDS, Strength, evidence, strength
from tennis_assets.ratings.timeline import Timeline
from tennis_assets.settings import Settings
from tennis_assets.sides import SIDES

POINTS = LOG_ODDS * 400 / np.log(10)


def in_points(strengths: np.ndarray) -> np.ndarray:
    return 1500 + POINTS * strengths


class Surprises(NamedTuple):
    """How far each result and each share of games beat the filter's forecast, and how much the result could tell."""

    in_results: np.ndarray
    in_games: np.ndarray
    information: np.ndarray


@dataclass(frozen=True)
class Run:
    line: Timeline
    league: str
    settings: Settings

    @cached_property
    def conditions(self) -> Conditions:
        return Conditions(self.line, self.settings.features, self.settings.courts)

    @cached_property
    def strength(self) -> Strength:
        return strength(evidence(self.conditions), getattr(self.settings.filter, self.league), self.line.carry)

    @cached_property
    def serving(self) -> Serving:
        return serving(self.conditions, self.settings.serve)

    @cached_property
    def surprises(self) -> Surprises:
        line, settings = self.line, self.settings.features
        gap = self.strength.total - self.strength.total[:, ::-1]
        expected = expit(LOG_ODDS * gap * self.conditions.length)
        total = line.games.sum(axis=1, keepdims=True)
        in_games = (line.games / np.maximum(total, 1) - expit(settings.game_slope * gap)) * (total > 0)
        parts = line.won - expected, settings.game_weight * in_games, expected * (1 - expected)
        return Surprises(*(line.completed * part for part in parts))

    def by_match(self) -> pl.DataFrame:
        """Both players' numbers and ratings around each real match, and the winner's surprise."""
        ratings = {"rating": self.strength.overall, "rating_after": self.strength.after}
        columns = {"number": self.line.who.astype(np.int32)} | {
            name: in_points(own).round(1) for name, own in ratings.items()
        }
        in_results, in_games, information = (part[:, 0] for part in self.surprises)
        sides = {f"{side}_{name}": both[:, place] for name, both in columns.items() for place, side in enumerate(SIDES)}
        table = pl.DataFrame(
            sides | {"surprise": (in_results + in_games).round(4), "information": information.round(4)}
        )
        return table.cast({pl.Float64: pl.Float32}).filter(~self.line.probe[:, 0])
