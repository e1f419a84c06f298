"""The league's tiebreakers, applied to many simulated seasons at once."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

# Given the season of each tie (ties x 1) and its teams (ties x size), the criteria in order; more is better.
Criteria = Callable[[np.ndarray, np.ndarray], list[np.ndarray]]


@dataclass(frozen=True)
class Records:
    """Final records of one conference's teams, in each of many seasons."""

    win_rate: np.ndarray  # seasons x teams, against everyone
    beat: np.ndarray  # seasons x teams x teams: wins of one over the other
    division: np.ndarray  # teams
    last_resort: np.ndarray  # seasons x teams, all different: point differential, then lots

    @cached_property
    def meetings(self) -> np.ndarray:
        """Games between each pair, which the schedule fixes for every season."""
        return self.beat[0] + self.beat[0].T

    def _rate_against(self, season: np.ndarray, teams: np.ndarray, counted: np.ndarray) -> np.ndarray:
        wins = np.einsum("gtk,gtk->gt", self.beat[season, teams], counted[teams])
        return wins / np.maximum((self.meetings * counted).sum(axis=1), 1)[teams]

    def criteria(self, season: np.ndarray, teams: np.ndarray, leaders: np.ndarray | None = None) -> list[np.ndarray]:
        """Head to head, leading a division, division record, conference record, then point differential.

        With three or more teams, leading a division comes before head to head.
        """
        us, them = teams[:, :, None], teams[:, None, :]
        head_to_head = self.beat[season[:, :, None], us, them].sum(axis=2) / np.maximum(
            self.meetings[us, them].sum(axis=2), 1
        )
        same_division = (self.division[:, None] == self.division).astype(self.beat.dtype)
        all_in_one_division = (self.division[teams] == self.division[teams[:, :1]]).all(axis=1, keepdims=True)
        steps = [
            head_to_head,
            self._rate_against(season, teams, same_division) * all_in_one_division,
            self._rate_against(season, teams, np.ones_like(same_division)),
            self.last_resort[season, teams],
        ]
        if leaders is not None:
            steps.insert(1 if teams.shape[1] == 2 else 0, leaders[season, teams])
        return steps


def teams_ahead(values: np.ndarray) -> np.ndarray:
    """For each entry, how many others in its row are greater."""
    return (values[:, None, :] > values[:, :, None]).sum(axis=2, dtype=np.int8)


def break_ties(place: np.ndarray, criteria: Criteria) -> np.ndarray:
    """Separate teams that share a `place`. When a criterion splits a tie in part, what is left starts over."""
    place, n_teams = place.copy(), place.shape[1]
    seasons = np.arange(len(place))
    while seasons.size:
        cells = place[seasons] + n_teams * np.arange(seasons.size)[:, None]
        sharing = np.bincount(cells.ravel(), minlength=cells.size).reshape(cells.shape)
        row, shared_place = np.nonzero(sharing > 1)
        sizes, tied = sharing[row, shared_place], place[seasons[row]] == shared_place[:, None]
        for size in np.unique(sizes):
            season = seasons[row[sizes == size], None]
            teams = np.nonzero(tied[sizes == size])[1].reshape(-1, size)
            values = np.stack(criteria(season, teams))
            first_to_separate = (values != values[:, :, :1]).any(axis=2).argmax(axis=0)
            place[season, teams] += teams_ahead(values[first_to_separate, np.arange(len(teams))])
        seasons = seasons[np.unique(row[sizes > 2])]
    return place


def protected_seeds(season: int) -> int:
    """Until 2015, division winners were sure of one of this many top seeds."""
    return 3 if season in (2005, 2006) else 4 if 2007 <= season <= 2015 else 0


def seeding(records: Records, protected: int = 0) -> np.ndarray:
    """Seasons x seeds: the team in each place of the conference, best first."""
    leaders = np.zeros(records.win_rate.shape, dtype=bool)
    for division in np.unique(records.division):
        members = np.flatnonzero(records.division == division)
        rates = records.win_rate[:, members]
        # Only a tie for first matters here, so the others are given places of their own.
        place = np.where(
            rates == rates.max(axis=1, keepdims=True), 0, teams_ahead(rates - 1e-6 * np.arange(members.size))
        )
        place = break_ties(place, lambda season, teams, members=members: records.criteria(season, members[teams]))  # type: ignore[misc]
        leaders[:, members] = place == 0
    place = break_ties(teams_ahead(records.win_rate), lambda season, teams: records.criteria(season, teams, leaders))
    if protected:
        below = place.shape[1] * ~leaders
        place = place + place.shape[1] * (teams_ahead(-(place + below)) >= protected)
    return place.argsort(axis=1)
