"""Sharing out a team's 240 minutes, and what its players then add up to. Light on imports, since look-ups use it."""

import numpy as np
import polars as pl

c = pl.col
HORIZONS = (0, 3, 10, 30)  # games ahead
TEAM_MINUTES = 240.0
# Whether a deep reserve played says more about the score than about who was fit, so only regulars are checked.
REGULAR_MINUTES = 15
MOST_MINUTES = 42.0


def room(minutes: np.ndarray, chance: np.ndarray) -> np.ndarray:
    """Starters have little room to play more and are the last to be cut, so the bench absorbs most of any gap."""
    return minutes * chance * np.maximum(1 - minutes / MOST_MINUTES, 0.02)


def court_shares(team: np.ndarray, minutes: np.ndarray, chance: np.ndarray) -> np.ndarray:
    """Each player's expected share of the game, summing to five for a full `team` (an integer label per row)."""
    expected, spare = minutes * chance, room(minutes, chance)
    gap = (TEAM_MINUTES - np.bincount(team, expected)) / (np.bincount(team, spare) + 1e-9)
    allotted = np.clip(expected + spare * gap[team], 0, MOST_MINUTES)
    return 5 * allotted / np.maximum(np.bincount(team, allotted), TEAM_MINUTES)[team]


def on_court(players: pl.DataFrame, dates: pl.DataFrame, minutes: str = "expected_minutes") -> pl.DataFrame:
    """A row per player and row of `dates` (`team_id`, `date`, games `ahead`), with his `chance` and court `share`.

    `dates` may have a `stage`, and the `day` of the rosters that it means. `slot` is its row, and `row` that of
    `players`. `usual_chance` ignores reports.
    """
    team = ["team_id", *["day"] * ("day" in dates and "day" in players)]
    reports = players[[*team, "until", "chance_until", "recovers", "most_chance"]].with_row_index("row")
    pairs = dates[[*team, "date", "ahead"]].with_row_index("slot").join(reports, on=team, maintain_order="left_right")
    slot, row = (pairs[name].to_numpy().astype(np.intp) for name in ("slot", "row"))
    nearness = [np.take(np.interp(dates["ahead"], HORIZONS, weights), slot) for weights in np.eye(len(HORIZONS))]
    usual, fit = (
        (players[[f"{kind}_{horizon}" for horizon in HORIZONS]].to_numpy().T.take(row, axis=1) * nearness).sum(axis=0)
        for kind in ("chance", "fit_chance")
    )
    afterwards = pl.when("recovers").then(pl.Series(fit)).otherwise(pl.min_horizontal(pl.Series(usual), "most_chance"))
    stretch = np.ones(len(row))
    if "stage" in dates and (in_playoffs := (dates["stage"] == "playoffs").to_numpy()).any():
        stretch = np.where(in_playoffs[slot], players["playoff_stretch"].to_numpy()[row], stretch)
    pairs = pairs.select(
        "slot",
        "row",
        "ahead",
        usual_chance=usual,
        chance=pl.when(c("date") < c("until")).then("chance_until").otherwise(afterwards),
        minutes=players[minutes].to_numpy()[row] * stretch,
    )
    return pairs.with_columns(share=court_shares(slot, pairs["minutes"].to_numpy(), pairs["chance"].to_numpy()))


def contributions(players: pl.DataFrame, dates: pl.DataFrame) -> pl.DataFrame:
    """`on_court`, with the `points` that each player adds, and his value `over_cover`: those who take his minutes.

    A report is priced by itself, against the line-up without any, so that no absence can help a team.
    """
    court = on_court(players, dates)
    slot, row, ahead, usual, chance, minutes = (
        court[name].to_numpy() for name in ("slot", "row", "ahead", "usual_chance", "chance", "minutes")
    )
    value, condition, disruption, lasting = (
        players[name].to_numpy()[row] for name in ("value", "condition", "disruption", "lasting")
    )
    lasting = lasting**ahead
    value, spare = value + lasting * condition, room(minutes, usual)
    over_cover = value - (np.bincount(slot, spare * value) / (np.bincount(slot, spare) + 1e-9))[slot]
    cost = np.minimum(minutes, MOST_MINUTES) / 48 * np.maximum(over_cover, 0) + lasting * np.maximum(disruption, 0)
    points = court_shares(slot, minutes, usual) * value - (1 - usual) * lasting * disruption + (chance - usual) * cost
    return court.with_columns(points=points, over_cover=over_cover)


def lineup_strength(players: pl.DataFrame, dates: pl.DataFrame) -> np.ndarray:
    """The points that the players add to their team, for each row of `dates`."""
    court = contributions(players, dates)
    return np.bincount(court["slot"], court["points"], dates.height).astype(float)
