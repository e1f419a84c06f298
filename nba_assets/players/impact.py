"""What a player's minutes do to the margin, given his team-mates and opponents: adjusted plus-minus, as a filter."""

import numpy as np
import polars as pl

from nba_assets.players.careers import Careers
from nba_assets.settings import ImpactSettings

c = pl.col


def impact(box: pl.DataFrame, careers: Careers, settings: ImpactSettings) -> tuple[np.ndarray, np.ndarray]:
    """For each appearance, points per 48 minutes beyond his `prior` once it was over, and the variance of that.

    `prior` and `role` are from before the game, and `given` is the part of the margin that no player earned.
    Box scores don't say who shared the floor, so two players overlap by their minutes, and more if alike in role.
    """
    side = box.select(2 * c("game_id").rle_id().cast(pl.Int64) + c("is_home")).to_series().to_numpy()
    minutes, prior, role, plus_minus, margin = box.select(
        "minutes", "prior", "role", c("plus_minus") - c("given") * c("regulation") / 48, c("margin") - c("given")
    ).to_numpy().astype(float).T  # fmt: skip
    time = np.bincount(side, minutes, side.max(initial=0) + 2)
    share, weight = minutes / 48 * (time[side ^ 1] > 0), minutes / time[side]
    starting, margin = role - np.bincount(side, weight * role)[side], margin * 240 / time[side]
    recorded, plus_minus = ~np.isnan(plus_minus) & (share > 0), np.nan_to_num(plus_minus)
    evidence = share * np.where(recorded, 1, settings.without_plus_minus) / settings.margin_variance
    kept = np.where(careers.summers, settings.carry_over, 1)
    drift = settings.game_variance + settings.summer_variance * careers.summers
    per_mate, staggered = 4 / np.maximum(1 - weight, 1e-9), settings.staggering * starting

    mean = np.zeros(len(side) + 1)  # the last is a newcomer's
    variance = np.full_like(mean, settings.first_variance)
    for rows in careers.steps:
        last, us = careers.previous[rows], side[rows] - (side[rows.start] & ~1)
        them, before = us ^ 1, kept[rows] * mean[last]
        value = before + prior[rows]
        part = weight[rows] * value
        level, starters_edge = (np.bincount(us, amount, us[-1] + 2) for amount in (part, part * starting[rows]))
        ours, theirs = level[us], 5 * level[them]
        team_surprise = share[rows] * (margin[rows] - 5 * ours + theirs)
        company = per_mate[rows] * (ours - part) + staggered[rows] * (4 * starters_edge[us] - 5 * starters_edge[them])
        own_surprise = recorded[rows] * (plus_minus[rows] - share[rows] * (value + company - theirs) - team_surprise)
        variance[rows] = now = 1 / (1 / (kept[rows] ** 2 * variance[last] + drift[rows]) + evidence[rows])
        mean[rows] = before + now * (settings.team_share * team_surprise + own_surprise) / settings.margin_variance
    # The filter learns best when it takes every minute as evidence about him, but most are shared with the same men.
    learned = 1 / variance[:-1] - 1 / settings.first_variance
    return mean[:-1], 1 / (1 / settings.first_variance + settings.minutes_apart * learned)
