"""Where a match is played and how its players play, worked out from earlier matches alone."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from tennis_assets.matches.events import venue
from tennis_assets.matches.rounds import LOWER_LEVEL, QUALIFYING
from tennis_assets.ratings.ledger import UNSETTLED_DAYS, joint_key
from tennis_assets.ratings.timeline import Timeline
from tennis_assets.settings import Courts, Features
from tennis_assets.sides import SIDES

c = pl.col

SPEED_UNIT = 0.012
UNRANKED = 1700
LONGEST_ABSENCE = 700  # days, beyond which it makes no difference
BEST_OF_FIVE = 1.25  # the log-odds of a close match grow by this when it needs three sets rather than two


@dataclass(frozen=True)
class Conditions:
    timeline: Timeline
    settings: Features = Features()
    courts: Courts = Courts()

    @cached_property
    def venue(self) -> np.ndarray:
        return self.timeline.key(venue(self.timeline.matches["event"]))

    @cached_property
    def surface(self) -> np.ndarray:
        return self.timeline.key(c("surface"))

    def on(self, surface: str) -> np.ndarray:
        return self.timeline.column(c("surface") == surface).astype(float)

    @cached_property
    def length(self) -> np.ndarray:
        return np.where(self.timeline.column(c("best_of") == 5), BEST_OF_FIVE, 1.0)

    @cached_property
    def country(self) -> np.ndarray:
        """0 where it is unknown."""
        number = c("country").cast(pl.String).hash().reinterpret(signed=True)
        return self.timeline.trait(number * c("country").is_not_null())

    def entered_as(self, *codes: str) -> np.ndarray:
        entries = (c(f"{side}_entry").is_in(codes).fill_null(False) for side in SIDES)
        return self.timeline.matches.select(entries).to_numpy().astype(float)

    @cached_property
    def at_home(self) -> np.ndarray:
        """No source names the host country, but a tournament gives most of its wild cards to its own players."""
        line, country, days, wild = self.timeline, self.country, self.settings.home_days, self.entered_as("WC")
        compatriots = line.ledger("own wild cards", joint_key(self.venue, country), True)
        from_own_country = compatriots.total(wild + wild[:, ::-1] * (country == country[:, ::-1]), days)
        from_anywhere = line.ledger("wild cards", self.venue, True).total(wild + wild[:, ::-1], days)
        share = (from_own_country + wild / 2) / (from_anywhere + 0.5 + wild / 2)
        return ((share > self.settings.home_share) & (country != 0)).astype(float)

    def usual_serve(self, column: str) -> np.ndarray:
        """The part of the usual share of service points that comes with each match's `league` or `surface`."""
        return self.timeline.column(c(column).replace_strict(vars(self.courts), return_dtype=pl.Float64))

    @cached_property
    def served(self) -> np.ndarray:
        """The share of service points won in this match, above the tour's usual."""
        return self.timeline.sides("serves_won") / self.timeline.sides("served") - self.usual_serve("league")

    def usual(self, name: str, values: np.ndarray) -> np.ndarray:
        """Each side's recent mean of a serve statistic, shrunk towards 0."""
        return self.timeline.earlier(name).mean(values, np.isfinite(values), *self.settings.serve)

    @cached_property
    def serving(self) -> np.ndarray:
        return self.usual("serving", self.served)

    @cached_property
    def returning(self) -> np.ndarray:
        return self.usual("returning", -self.served[:, ::-1])

    @cached_property
    def speed(self) -> np.ndarray:
        """How much more often servers have won at this venue than these players do on this surface."""
        expected = self.serving - self.returning[:, ::-1] + self.usual_serve("surface")
        surprise = (self.served - expected).mean(axis=1, keepdims=True)
        here = self.timeline.ledger("speed", joint_key(self.venue, self.surface), np.isfinite(surprise), UNSETTLED_DAYS)
        return here.settled_mean(surprise, 1, *self.settings.speed)[:, :1] / SPEED_UNIT

    @cached_property
    def occasion(self) -> np.ndarray:
        """How big the stage is: 1 for a Grand Slam, 0 for an ordinary tour event, below 0 beneath the tour."""
        lower_level, qualifying, masters = self.settings.occasions
        size = pl.when(LOWER_LEVEL).then(lower_level).when(QUALIFYING).then(qualifying)
        return self.timeline.column(size.when(level="slam").then(1.0).when(level="masters").then(masters).otherwise(0))


def rank_score(rank: np.ndarray) -> np.ndarray:
    """An official rank on a scale that is linear in strength, with the 100th player at 0."""
    return np.log(105 / (rank + 5))
