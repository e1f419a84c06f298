"""Simulated seasons as tables: each team's odds, each game's leverage on them, and what-ifs."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from cfb_assets.season.play import Arrays, Batch, Season
from cfb_assets.season.playoff import byes
from shared.data.sides import SIDES
from shared.ratings.normal import normal_cdf, normal_quantile
from shared.simulation.season import Seasons, game_noise, simulate
from shared.simulation.selection import Committee, seed_counts
from shared.simulation.standings import histogram, likely_range

c = pl.col
PRIZES = ("playoffs", "title")
MOST_WINS, BATCH = 20, 2500
FEWEST_SEASONS = 100
"""Odds after a result that happened in fewer simulated seasons are left empty."""


def season_odds(season: Season, committee: Committee, simulations: int) -> dict[str, pl.DataFrame]:
    """The tables `title_odds`, `seed_odds` and `leverage`."""
    schedule, teams = season.schedule, season.teams.filter("fbs")
    # A team outside the FBS borrows the last row, and is blanked afterwards.
    sides = {side: getattr(schedule, side)[schedule.to_come].clip(max=teams.height - 1) for side in SIDES}

    def count(seasons: Seasons) -> Arrays:
        batch = Batch(season, seasons)
        field = batch.field(committee)
        outcomes = batch.outcomes(field)
        home_won = np.packbits(seasons.home_won, axis=1)
        both = {
            f"{side}_{prize}": np.bitwise_count(np.packbits(outcomes[prize], axis=1)[numbers] & home_won).sum(axis=1)
            for side, numbers in sides.items()
            for prize in PRIZES
        }
        return both | {
            "home_won": np.bitwise_count(home_won).sum(axis=1),
            "seeds": seed_counts(field, teams.height),
            "records": histogram(outcomes["wins"], MOST_WINS),
            **{name: values.sum(axis=1) for name, values in outcomes.items()},
        }

    shares = simulate(schedule, count, simulations, batch=BATCH)
    seeds = teams.select("id", "name").join(
        pl.DataFrame({"seed": range(1, season.format.size + 1)}), how="cross", maintain_order="left_right"
    )
    odds = _title_odds(season, shares)
    return {
        "title_odds": odds,
        "seed_odds": seeds.with_columns(chance=shares["seeds"].ravel())
        .filter(c("chance") > 0)
        .sort("seed", -c("chance"), "id"),
        "leverage": _leverage(season, shares, odds, FEWEST_SEASONS / simulations),
    }


def odds_given(season: Season, committee: Committee, home_wins: Mapping[int, bool], simulations: int) -> pl.DataFrame:
    """Each FBS team's odds with these games decided, by row.

    A team that wins is probably better than we thought, so each season counts by how likely it made those results.
    """
    schedule, rows = season.schedule, list(home_wins)
    home, away, deviation = schedule.home[rows], schedule.away[rows], schedule.deviation[rows]
    variance = schedule.uncertainty[home] ** 2 + schedule.uncertainty[away] ** 2
    noise = game_noise(deviation, variance)
    margin = normal_quantile(schedule.chance[rows].clip(1e-6, 1 - 1e-6)) * np.sqrt(noise**2 + variance)
    toward = np.where(list(home_wins.values()), 1, -1) / noise

    def count(seasons: Seasons) -> Arrays:
        weight = normal_cdf(toward[:, None] * (margin[:, None] + seasons.error[home] - seasons.error[away])).prod(0)
        batch = Batch(season, seasons)
        outcomes = batch.outcomes(batch.field(committee))
        return {"weight": weight.sum(), **{name: values @ weight for name, values in outcomes.items()}}

    shares = simulate(schedule.forcing(home_wins), count, simulations, batch=BATCH)
    weight = shares.pop("weight")
    return season.teams.filter("fbs").select("id", "name", **{name: share / weight for name, share in shares.items()})


def _title_odds(season: Season, shares: Arrays) -> pl.DataFrame:
    schedule, ranked, size = season.schedule, season.ranked, season.format.size
    regular = ~np.isin(season.stage, ["title", "postseason"])
    won, lost = schedule.result == 1, schedule.result == 0
    low, high = likely_range(shares["records"])
    stages = ["bowl_eligible", "title_game", "conference_title", "playoffs", "semi_finals", "final", "title"]
    stages += ["bye", "quarter_finals"] if byes(size) else []
    teams = season.teams.filter("fbs").with_columns(
        **{name: shares[name] for name in stages},
        wins=schedule.games(won, lost)[ranked].astype(int),
        losses=schedule.games(lost, won)[ranked].astype(int),
        projected_wins=shares["wins"],
        projected_losses=schedule.games(regular)[ranked] - shares["wins"],
        low=low,
        high=high,
    )
    return teams.with_columns(
        pl.when("in_race").then(c("title_game", "conference_title")).name.keep(),
        record=pl.format("{}\u2013{}", "wins", "losses"),
        win_range=pl.format("{}\u2013{}", "low", "high"),
    ).sort(-c("title"), -c("playoffs"), -c("conference_title").fill_null(0), -c("projected_wins"), "id")


def _leverage(season: Season, shares: Arrays, odds: pl.DataFrame, rarest: float) -> pl.DataFrame:
    games = season.games[season.schedule.to_come].with_columns(home_won=shares["home_won"])
    for prize in PRIZES:
        swings = []
        for side, wins, loses in (("home", "win", "loss"), ("away", "loss", "win")):
            now = c(f"{side}_id").replace_strict(odds["id"], odds[prize], default=None, return_dtype=pl.Float64)
            both, p = pl.when(now.is_not_null()).then(pl.Series(shares[f"{side}_{prize}"])), c("home_won")
            games = games.with_columns(
                pl.when(p >= rarest).then(both / p).clip(0, 1).alias(f"{side}_{prize}_after_{wins}"),
                pl.when(1 - p >= rarest).then((now - both) / (1 - p)).clip(0, 1).alias(f"{side}_{prize}_after_{loses}"),
            )
            swings.append(2 * (both - now * p).abs())
        games = games.with_columns(pl.sum_horizontal(swings).alias(f"{prize}_leverage"))
    return games.sort("date", -c("playoffs_leverage").round(6), -c("title_leverage").round(6), "game_id")
