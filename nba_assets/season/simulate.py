"""Plays the rest of a season many times, with each team a little better or worse than its rating each time."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl
from scipy import sparse

from nba_assets.franchises import season_length
from nba_assets.season.playoffs import FIRST_PLAY_IN, ROUNDS, Postseason, Tournament, seeds_as_drawn
from nba_assets.season.standings import Records, protected_seeds, seeding
from shared.data.sides import PLAYED
from shared.errors import within_limit
from shared.parallel import fan_out

c = pl.col
MOST_SIMULATIONS = 2_000_000
BATCH = 2_000
SEEDS = [f"seed_{place}" for place in range(1, 16)]
ODDS = ["play_in", *ROUNDS]


@dataclass(frozen=True)
class Season:
    """A season as arrays. One extra team, the last, is the average opponent of games not yet on the schedule."""

    beat: np.ndarray
    point_differential: np.ndarray
    home: np.ndarray
    away: np.ndarray
    margin: np.ndarray
    noise: np.ndarray
    uncertainty: np.ndarray
    conferences: list[np.ndarray]
    division: np.ndarray
    postseason: Postseason
    playoff_rating: np.ndarray
    home_advantage: np.ndarray
    playoff_noise: float
    settled_seeds: list[np.ndarray] | None = None

    @property
    def win_rate(self) -> np.ndarray:
        return self.beat.sum(axis=1) / np.maximum((self.beat + self.beat.T).sum(axis=1), 1)

    @property
    def length(self) -> np.ndarray:
        to_come = np.bincount(np.concatenate([self.home, self.away]), minlength=len(self.beat))
        return (self.beat + self.beat.T).sum(axis=1).astype(int) + to_come


def game_noise(deviation: np.ndarray, rating_variance: np.ndarray) -> np.ndarray:
    """What is left of a forecast's deviation once the doubt about the ratings is drawn apart."""
    return np.sqrt(np.maximum(deviation**2 - rating_variance, deviation**2 / 4))


def lay_out(teams: pl.DataFrame, games: pl.DataFrame) -> Season:
    """From the `teams` and `games` of an outlook."""
    deviation = teams["deviation"][0]
    size, year = teams.height + 1, games["season"][0]
    index = dict(zip(teams["team_id"], range(size), strict=False))
    games = games.with_columns(
        home=c("home_id").replace_strict(index),
        away=c("away_id").replace_strict(index),
        won_by=c("home_score") - c("away_score"),
    )

    def tally(rows: pl.DataFrame, first: pl.Expr = c("home"), second: pl.Expr = c("away")) -> np.ndarray:  # noqa: B008
        return np.bincount(rows.select(first * size + second).to_series(), minlength=size**2).reshape(size, size)

    def wins(stage: str) -> np.ndarray:
        rows = games.filter(stage=stage)
        return tally(rows.filter(c("won_by") > 0)) + tally(rows.filter(c("won_by") < 0)).T

    def hosts(stage: str) -> np.ndarray:
        pair = pl.min_horizontal("home", "away") * size + pl.max_horizontal("home", "away")
        return tally(games.filter(stage=stage).filter(pair.is_first_distinct())) > 0

    postseason = Postseason(year, wins("play_in"), wins("playoffs"), hosts("play_in"), hosts("playoffs"))
    regular = games.filter(stage="regular")
    played, to_come = regular.filter(PLAYED), regular.filter(~PLAYED)
    conferences = [np.flatnonzero(teams["conference"].eq_missing(name)) for name in ("East", "West")]
    is_nba = teams["conference"].null_count() == 0 and min(map(len, conferences)) >= 10
    scheduled = (tally(regular) + tally(regular).T).sum(axis=1)[:-1]
    full = (season_length(year) or 0) if is_nba and not postseason.drawn else 0
    unscheduled = np.repeat(np.arange(teams.height), np.maximum(full - scheduled, 0))

    home = np.concatenate([to_come["home"], unscheduled]).astype(int)
    away = np.concatenate([to_come["away"], np.full(len(unscheduled), size - 1)]).astype(int)
    uncertainty = np.append(teams["uncertainty"], 0)
    deviations = np.concatenate([to_come["deviation"], np.full(len(unscheduled), deviation)])
    won_by = played["won_by"].to_numpy()
    return Season(
        beat=wins("regular").astype(np.float32),
        point_differential=np.bincount(played["home"], won_by, size) - np.bincount(played["away"], won_by, size),
        home=home,
        away=away,
        margin=np.concatenate([to_come["home_margin"], teams["rating"].to_numpy()[unscheduled]]).astype(np.float32),
        noise=game_noise(deviations, uncertainty[home] ** 2 + uncertainty[away] ** 2).astype(np.float32),
        uncertainty=uncertainty.astype(np.float32),
        conferences=conferences if is_nba else [],
        division=teams["division"].fill_null("").rank("dense").to_numpy(),
        postseason=postseason,
        playoff_rating=np.append(teams["playoff_rating"], 0).astype(np.float32),
        home_advantage=teams["home_advantage"].to_numpy(),
        playoff_noise=float(game_noise(np.array(deviation), 2 * np.mean(uncertainty**2))),
    )


def regular_seasons(season: Season, error: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Teams x teams x seasons: final wins of one over the other, given each team's rating `error` in each season."""
    size, games = len(season.beat), np.arange(len(season.home))
    edge = rng.standard_normal((len(games), error.shape[1]), dtype=np.float32)
    edge *= season.noise[:, None]
    edge += error[season.home]
    edge -= error[season.away]
    home_won = (edge > -season.margin[:, None]).astype(np.float32)

    def credit(winner: np.ndarray, loser: np.ndarray) -> sparse.csr_array:
        return sparse.csr_array(
            (np.ones(len(games), np.float32), (winner * size + loser, games)), (size**2, len(games))
        )

    # Start from the visitors winning everything, and move over each game that the home side wins.
    to_home, to_away = credit(season.home, season.away), credit(season.away, season.home)
    beat = (to_home - to_away) @ home_won
    beat += (season.beat.ravel() + to_away.sum(axis=1))[:, None]
    return beat.reshape(size, size, -1)


def final_seeds(season: Season, beat: np.ndarray, win_rate: np.ndarray, rng: np.random.Generator) -> list[np.ndarray]:
    if season.settled_seeds is not None:
        return [np.broadcast_to(seeds, (len(win_rate), len(seeds))) for seeds in season.settled_seeds]
    lots = season.point_differential + rng.permuted(np.indices(win_rate.shape)[1], axis=1) / win_rate.shape[1]
    seeds = []
    for team in season.conferences:
        among = beat[team[:, None], team].transpose(2, 0, 1)
        records = Records(win_rate[:, team], among, season.division[team], lots[:, team])
        seeds.append(team[seeding(records, protected_seeds(season.postseason.season))])
    return seeds


def play_batch(season: Season, seed: int, batch: tuple[int, int]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """How often each team reaches each win total, each seed and each round."""
    number, count = batch
    rng, size, length = np.random.default_rng([seed, number]), len(season.beat), season.length
    error = season.uncertainty[:, None] * rng.standard_normal((size, count), dtype=np.float32)
    beat = regular_seasons(season, error, rng)
    wins = beat.sum(axis=1).astype(int)
    totals = np.array([np.bincount(row, minlength=length[:-1].max() + 1) for row in wins[:-1]])
    places, rounds = np.zeros((size, len(SEEDS))), np.zeros((size, len(ROUNDS)))
    if season.conferences:
        win_rate = wins.T / np.maximum(length, 1)
        seeds = final_seeds(season, beat, win_rate, rng)
        for conference in seeds:
            for place, teams in enumerate(conference.T[: len(SEEDS)]):
                places[:, place] += np.bincount(teams, minlength=size)
        tournament = Tournament(
            season.postseason, season.playoff_rating + error.T, season.home_advantage, season.playoff_noise, rng
        )
        reached = tournament.rounds(seeds, win_rate + 1e-6 * rng.random(win_rate.shape))
        rounds = np.column_stack([np.bincount(teams.ravel(), minlength=size) for teams in reached])
    return totals, places[:-1], rounds[:-1]


def seeds_by_record(season: Season) -> list[np.ndarray]:
    """Each conference's order, were the season to end today."""
    seeds = final_seeds(season, season.beat[:, :, None], season.win_rate[None], np.random.default_rng(0))
    return [conference[0] for conference in seeds]


def with_settled_seeds(season: Season) -> Season:
    """Once the league has drawn a pairing, the seeds are no longer in doubt."""
    if not season.postseason.drawn:
        return season
    drawn = [seeds_as_drawn(seeds, season.win_rate, season.postseason) for seeds in seeds_by_record(season)]
    return replace(season, settled_seeds=drawn)


def simulate(season: Season, simulations: int, seed: int = 0) -> pl.DataFrame:
    """One row per team: its win range and, in the NBA itself, its odds of each seed and round."""
    within_limit("The number of simulations", simulations, most=MOST_SIMULATIONS)
    batches = list(enumerate(min(BATCH, simulations - start) for start in range(0, simulations, BATCH)))
    counts = fan_out(partial(play_batch, with_settled_seeds(season), seed), batches, prefer="threads")
    totals, places, rounds = (np.sum(parts, axis=0) / simulations for parts in zip(*counts, strict=True))
    # Wins are whole numbers. Placing each at the middle of its share keeps the range at 80% on average, not above.
    percentile = totals.cumsum(axis=1) - totals / 2
    play_in = places[:, 6:10].sum(axis=1) * (season.postseason.season >= FIRST_PLAY_IN)
    odds = (
        np.column_stack([play_in, rounds, places])
        if season.conferences
        else np.full((len(totals), len(ODDS + SEEDS)), np.nan)
    )
    return pl.DataFrame(
        {
            "games": season.length[:-1],
            "projected_wins": totals @ np.arange(totals.shape[1]),
            "wins_low": (percentile < 0.1).sum(axis=1),
            "wins_high": (percentile <= 0.9).sum(axis=1) - 1,
        }
    ).hstack(pl.DataFrame(odds, schema=ODDS + SEEDS, orient="row").fill_nan(None))
