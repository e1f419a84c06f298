"""Sharing out a team's 240 minutes. Light on imports, since look-ups use it."""

import numpy as np

from nba_assets.players.form import TEAM_MINUTES

MOST_MINUTES = 42.0


def court_shares(team: np.ndarray, minutes: np.ndarray, chance: np.ndarray) -> np.ndarray:
    """Each player's expected share of the game, summing to five for a full `team` (an integer label per row).

    Starters have little room to play more and are the last to be cut, so the bench absorbs most of any gap.
    """
    expected = minutes * chance
    room = expected * np.maximum(1 - minutes / MOST_MINUTES, 0.02)
    gap = (TEAM_MINUTES - np.bincount(team, expected)) / (np.bincount(team, room) + 1e-9)
    allotted = np.clip(expected + room * gap[team], 0, MOST_MINUTES)
    return 5 * allotted / np.maximum(np.bincount(team, allotted), TEAM_MINUTES)[team]
