"""The league's tiebreakers, applied to many simulated seasons at once."""

from dataclasses import dataclass

import numpy as np

RESOLUTION = 30_000  # whole numbers are quicker to compare, and this many keep any two records apart


@dataclass(frozen=True)
class Records:
    """Final records of one conference's teams. The last axis of each array but `division` is the season."""

    win_rate: np.ndarray  # by team, against everyone
    beat: np.ndarray  # teams x teams: wins of one over the other
    division: np.ndarray
    last_resort: np.ndarray  # by team, all different: point differential, then lots


def count(flags: np.ndarray) -> np.ndarray:
    return flags.view(np.int8).sum(axis=1, dtype=np.int8)


def teams_ahead(values: np.ndarray) -> np.ndarray:
    """For each team, how many others have a greater value."""
    return count(values > values[:, None])


def win_rate(beat: np.ndarray, counted: np.ndarray) -> np.ndarray:
    """Against the `counted` opponents. The schedule fixes the number of meetings for every season."""
    meetings = beat[:, :, :1] + beat[:, :, :1].swapaxes(0, 1)
    wins, games = ((among * counted).sum(axis=1, dtype=np.int16) for among in (beat, meetings))
    return (RESOLUTION * np.divide(wins, np.maximum(games, 1), dtype=np.float32)).astype(np.int16)


def break_ties(
    place: np.ndarray, beat: np.ndarray, division: np.ndarray, leads: np.ndarray, rates: np.ndarray
) -> np.ndarray:
    """Separate the teams that share a `place`. When a criterion splits a tie in part, what is left starts over.

    The criteria are head to head, leading a division, and then `rates`: division record, conference record and the last
    resort. With three or more teams, leading a division comes first.
    """
    tied = place == place[:, None]
    size, across_divisions = count(tied), (tied & (division != division[:, None])[:, :, None]).any(axis=1)
    for value in (leads & (size > 2), win_rate(beat, tied), leads, rates[0] * ~across_divisions, *rates[1:]):
        behind = tied & (value > value[:, None])
        place = place + count(behind)
        tied &= ~(behind.any(axis=0) | behind.any(axis=1))
    if (left := np.flatnonzero((count(place == place[:, None]) > 1).any(axis=0))).size:
        place_left, beat, leads, rates = (values.take(left, axis=-1) for values in (place, beat, leads, rates))
        place[:, left] = break_ties(place_left, beat, division, leads, rates)
    return place


def protected_seeds(season: int) -> int:
    """Until 2015, division winners were sure of one of this many top seeds."""
    return 3 if season in (2005, 2006) else 4 if 2007 <= season <= 2015 else 0


def seeding(records: Records, protected: int = 0) -> np.ndarray:
    """Seeds x seasons: the team in each place of the conference, best first."""
    beat, division = records.beat, records.division
    together = (division == division[:, None])[:, :, None]
    last_resort = -teams_ahead(records.last_resort)
    rates = np.stack([win_rate(beat, together), win_rate(beat, np.ones_like(together)), last_resort])
    leads = np.zeros(records.win_rate.shape, dtype=bool)
    for own in (np.flatnonzero(division == name) for name in np.unique(division)):
        # Only a tie for first matters here, so the others are given places of their own.
        first = records.win_rate[own] == records.win_rate[own].max(axis=0)
        place = ~first * np.arange(len(own), 2 * len(own), dtype=np.int8)[:, None]
        leads[own] = break_ties(place, beat[own[:, None], own], division[own], leads[own], rates[:, own]) == 0
    place = break_ties(teams_ahead(records.win_rate), beat, division, leads, rates)
    if protected:
        last = np.int8(len(place))
        place = teams_ahead(-(place + last * (teams_ahead(-(place + last * ~leads)) >= protected)))
    seeds = np.empty(place.shape, np.intp)
    seeds[place, np.arange(place.shape[1])] = np.arange(len(place))[:, None]
    return seeds
