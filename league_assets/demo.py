"""Simulated leagues whose truth is known: the demo's, and those that the tests hold the model to."""

from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import polars as pl

from league_assets.calendar import with_seasons
from league_assets.settings import Seasons
from shared.data.columns import with_defaults

TODAY = date(2026, 2, 2)
PLACES = ("Harbour", "Uplands", "Mill Lane", "Northgate", "Old Town", "Riverside", "Castle", "Quarry", "Meadow")
CLUBS = ("Rovers", "Athletic", "Wanderers", "United")


@dataclass(frozen=True)
class Game:
    """A side's score is Poisson, in units of `step`. Strength and home advantage are on the log of its mean."""

    mean: float
    spread: float
    home: float
    step: int = 1
    draws: bool = True


FOOTBALL, HANDBALL = Game(1.4, 0.22, 0.12), Game(27, 0.07, 0.025)
BASKETBALL, RUGBY = Game(80, 0.04, 0.015, draws=False), Game(4.5, 0.2, 0.08, step=5)


def simulate(game: Game, teams: int, first_days: list[date], seed: int) -> pl.DataFrame:
    """Weekly rounds, home and away, for an even number of teams up to 36. No file would have the `true_` columns."""
    rng = np.random.default_rng(seed)
    names = np.array([f"{PLACES[team % len(PLACES)]} {CLUBS[team % len(CLUBS)]}" for team in range(teams)])
    strength, rounds = rng.normal(0, game.spread, teams), []
    for first_day in first_days:
        for week in range(2 * (teams - 1)):
            circle = np.r_[0, np.roll(np.arange(1, teams), week)]
            home, away = (circle[: teams // 2], circle[: teams // 2 - 1 : -1])[:: -1 if week % 2 else 1]
            edge = strength[home] - strength[away] + game.home
            means = game.mean * np.exp([edge, -edge])
            scores = rng.poisson(means)
            while not game.draws and (level := scores[0] == scores[1]).any():  # overtime
                scores += level * rng.poisson(means / 8)
            facts = {
                "date": first_day + timedelta(weeks=week),
                "home": names[home],
                "away": names[away],
                "home_score": game.step * scores[0],
                "away_score": game.step * scores[1],
                "true_home_mean": means[0],
                "true_away_mean": means[1],
                "true_home_strength": strength[home],
            }
            rounds.append(pl.DataFrame(facts))
        strength = 0.8 * strength + rng.normal(0, 0.6 * game.spread, teams)
    return pl.concat(rounds)


def with_true_chances(games: pl.DataFrame, game: Game) -> pl.DataFrame:
    from scipy.stats import skellam

    means = games["true_home_mean"], games["true_away_mean"]
    win, draw = skellam.sf(0, *means), skellam.pmf(0, *means)
    return (
        games.with_columns(p_a=win, p_draw=draw) if game.draws else games.with_columns(p_a=win / (1 - draw), p_draw=0.0)
    )


def as_games(rows: pl.DataFrame, settings: Seasons) -> pl.DataFrame:
    """As the `games` table would have them."""
    rows = with_defaults(rows, {"season": pl.Int64, "forfeited_by": pl.String})
    sides = (pl.col("home", "away").name.suffix(suffix) for suffix in ("_id", "_team"))
    origin = {"file": pl.lit("results.csv"), "row": pl.int_range(pl.len()) + 2}
    return with_seasons(rows.with_columns(*sides, neutral=False, **origin), settings)


def as_typed(games: pl.DataFrame, today: date) -> pl.DataFrame:
    """The file that a league's secretary would have on this day."""
    scores = pl.when(pl.col("date") < today).then(pl.col("home_score", "away_score")).name.keep()
    return games.select("date", "home", "away", scores)


def write(folder: Path) -> None:
    games = as_typed(simulate(FOOTBALL, 14, [date(2024, 9, 8), date(2025, 9, 7)], seed=3), TODAY)
    forfeit = pl.int_range(pl.len()) == pl.col("home_score").count() - 10
    marks = {"home_score": "W", "away_score": "FF"}
    marked = {side: pl.when(forfeit).then(pl.lit(mark)).otherwise(side) for side, mark in marks.items()}
    (folder / "sunday-league").mkdir(exist_ok=True)
    games.cast(pl.String).with_columns(**marked).write_csv(folder / "sunday-league" / "results.csv")
