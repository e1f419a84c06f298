"""Plays the rest of a season many times: the shared simulator's games, then the NBA's seeding and playoffs."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl

from nba_assets.franchises import season_length
from nba_assets.season.playoffs import HOME_COURT, ROUNDS, SEEDS, Postseason, Tournament, seeds_as_drawn
from nba_assets.season.standings import Records, protected_seeds, seeding
from shared.data.sides import PLAYED
from shared.ratings.normal import normal_quantile, win_chance_of
from shared.simulation.season import Schedule, Seasons, simulate
from shared.simulation.standings import histogram

c = pl.col
AVERAGE = "an average team"
BATCH = 2_000


@dataclass(frozen=True)
class Season:
    """A season as arrays. One extra team, the last, is the average opponent of games not yet on the schedule."""

    schedule: Schedule
    point_differential: np.ndarray
    conferences: list[np.ndarray]
    division: np.ndarray
    postseason: Postseason
    deviation: float
    settled_seeds: list[np.ndarray] | None = None


def lay_out(teams: pl.DataFrame, games: pl.DataFrame, playoff_ratings: pl.DataFrame) -> Season:
    ids, deviation = [*teams["team_id"], AVERAGE], teams["deviation"][0]
    number = partial(pl.Expr.replace_strict, old=ids, new=range(len(ids)), return_dtype=pl.Int64)
    games = games.with_columns(
        home=number(c("home_id")), away=number(c("away_id")), won_by=c("home_score") - c("away_score")
    )
    postseason = lay_out_postseason(teams, games, playoff_ratings.with_columns(team=number(c("team_id"))))
    conferences = [np.flatnonzero(teams["conference"].eq_missing(name)) for name in ("East", "West")]
    is_nba = teams["conference"].null_count() == 0 and min(map(len, conferences)) >= 10

    regular = games.filter(stage="regular")
    full = (season_length(postseason.season) or 0) if is_nba and not postseason.drawn else 0
    scheduled = np.bincount(np.concatenate([regular["home"], regular["away"]]), minlength=teams.height)
    unscheduled = teams[np.repeat(np.arange(teams.height), np.maximum(full - scheduled, 0))].select(
        "deviation",
        home_id="team_id",
        away_id=pl.lit(AVERAGE),
        home_team_prob_win=win_chance_of(c("rating"), deviation),
    )
    home, away, won_by = regular.filter(PLAYED).select("home", "away", "won_by")
    return Season(
        Schedule.of(pl.concat([regular, unscheduled], how="diagonal"), ids, np.append(teams["uncertainty"], 0)),
        point_differential=np.bincount(home, won_by, len(ids)) - np.bincount(away, won_by, len(ids)),
        conferences=conferences if is_nba else [],
        division=teams["division"].fill_null("").rank("dense").to_numpy(),
        postseason=postseason,
        deviation=deviation,
    )


def lay_out_postseason(teams: pl.DataFrame, games: pl.DataFrame, ratings: pl.DataFrame) -> Postseason:
    """Any game between any two teams, from their ratings on its day. A known one has its result or its forecast."""
    size, deviation = teams.height + 1, teams["deviation"][0]
    strength = np.zeros((len(ROUNDS), len(HOME_COURT), size))
    strength[ratings["round"], ratings["game"] - 1, ratings["team"]] = ratings["rating"]
    margins = strength[..., :, None] - strength[..., None, :]
    advantage, hosts = np.append(teams["home_advantage"], 0), []
    pair = pl.min_horizontal("home", "away") * size + pl.max_horizontal("home", "away")
    for stage, rounds in (("play_in", slice(1)), ("playoffs", slice(1, None))):
        known = games.filter(stage=stage).with_columns(
            game=pl.int_range(pl.len()).over(pair),
            chance=pl.coalesce((c("won_by") > 0).cast(pl.Float64), "home_team_prob_win"),
        )
        host, first = np.zeros((size, size), dtype=bool), known.filter(game=0)
        host[first["home"], first["away"]] = True
        at_home = np.array(HOME_COURT)[:, None, None] != host.T
        margins[rounds] += np.where(at_home, advantage[:, None], -advantage)
        game, home, away, chance = known.filter(c("game") < 7).select("game", "home", "away", "chance")
        margins[rounds, game, home, away] = deviation * normal_quantile(chance)
        margins[rounds, game, away, home] = -deviation * normal_quantile(chance)
        hosts.append(host)
    return Postseason(games["season"][0], margins.astype(np.float32), *hosts)


def final_seeds(season: Season, beat: np.ndarray, win_rate: np.ndarray, lots: np.ndarray) -> list[np.ndarray]:
    """For each conference, seeds x seasons."""
    if season.settled_seeds is not None:
        return [seeds[:, None].repeat(lots.shape[1], axis=1) for seeds in season.settled_seeds]
    last_resort = (season.point_differential + 1e-9 * np.arange(len(lots)))[:, None] + lots / 2
    seeds = []
    for team in season.conferences:
        records = Records(win_rate[team], beat[team[:, None], team], season.division[team], last_resort[team])
        seeds.append(team[seeding(records, protected_seeds(season.postseason.season))])
    return seeds


def count(season: Season, seasons: Seasons) -> dict[str, np.ndarray]:
    """How often each team reaches each win total, seed and round, and how each series goes."""
    length, beat = season.schedule.games(), seasons.beat()
    wins = beat.sum(axis=1, dtype=np.int16)
    counts = {"wins": histogram(wins[:-1], int(length[:-1].max()) + 1)}
    if not season.conferences:
        return counts
    size, win_rate, lots = len(length), wins / np.maximum(length, 1)[:, None], seasons.lots()
    seeds = final_seeds(season, beat, win_rate.astype(np.float32), lots)
    tournament = Tournament(season.postseason, partial(seasons.play, deviation=season.deviation))
    reached = tournament.rounds(seeds, win_rate + 1e-6 * lots)
    places = np.zeros((size, len(SEEDS)))
    for conference in seeds:
        places[:, : len(conference)] += histogram(conference[: len(SEEDS)], size).T
    rounds = np.column_stack([np.bincount(teams.ravel(), minlength=size) for teams in reached])
    return counts | {"seeds": places[:-1], "rounds": rounds[:-1], "series": tournament.series_counts()}


def seeds_by_record(season: Season) -> tuple[list[np.ndarray], np.ndarray]:
    """Each conference's order, were the season to end today, and every team's win rate."""
    beat = season.schedule.beat()
    win_rate = beat.sum(axis=1) / np.maximum((beat + beat.T).sum(axis=1), 1)
    seeds = final_seeds(season, beat[:, :, None], win_rate[:, None], np.zeros((len(beat), 1)))
    return [conference[:, 0] for conference in seeds], win_rate


def with_settled_seeds(season: Season) -> Season:
    """Once the league has drawn a pairing, the seeds are no longer in doubt."""
    if not season.postseason.drawn:
        return season
    ours, win_rate = seeds_by_record(season)
    return replace(season, settled_seeds=[seeds_as_drawn(seeds, win_rate, season.postseason) for seeds in ours])


def play(season: Season, simulations: int, seed: int) -> dict[str, np.ndarray]:
    """The share of seasons in which each thing that `count` counts happened."""
    return simulate(season.schedule, partial(count, with_settled_seeds(season)), simulations, seed, BATCH)
