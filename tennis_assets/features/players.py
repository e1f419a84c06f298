"""What the champion knows of each player before a match. None of it comes from odds.

Each feature describes one player, so a forecast is a difference of two scores. Only `head_to_head` is about the pair.
"""

from collections.abc import Iterable, Iterator

import numpy as np
import polars as pl

from tennis_assets.matches.rounds import LOWER_LEVEL, NEAR_THE_TOUR, QUALIFYING, SLAM, STAGES
from tennis_assets.ratings.conditions import LONGEST_ABSENCE, UNRANKED, rank_score
from tennis_assets.ratings.ledger import UNSETTLED_DAYS, joint_key
from tennis_assets.ratings.run import Run
from tennis_assets.ratings.timeline import Timeline
from tennis_assets.sides import a_less_b

c = pl.col

Named = Iterator[tuple[str, np.ndarray]]
SUMMED = ("doubt", "serve_level")
"""A match has the sum of its two sides' values of these, and the difference of all others."""
UNITS = {
    **dict.fromkeys(("age", "absence_by_age", "age_on_grass"), 5),
    **{"youth": 3, "rest": 2, "height": 7, "last_match_length": 10, "games_in_days": 20, "games_in_fortnight": 50},
    "serve_rating_lead": 0.1,
}
"""These give the weights a like size."""
SERVE_UNIT = 0.05
YEAR_DAYS, MONTH_DAYS, ARRIVAL_DAYS = 365, 30, 3
ADULT_AGE, MIDDLE_AGE, USUAL_GAMES, USUAL_HEIGHT = 21, 25, 22, {"atp": 185, "wta": 173}
WIDEST_GAP, LEVELLERS, SERVERS, LEAST_DOUBT = 1.5, (-0.2, 0.4), (-2, 3), -0.3  # limits against outliers
DECIMALS = 3  # more would only make the table larger


def features(run: Run) -> Named:
    """Each feature's name and its values by [match, side], and those of `SUMMED`."""
    for family in (_strength, _career, _schedule, _surface, _serve, _record):
        for name, values in family(run):
            yield name, values / UNITS[name] if name in UNITS else values


def match_features(line: Timeline, named: Iterable[tuple[str, np.ndarray]]) -> pl.DataFrame:
    """Side a's features less side b's, for the matches to learn from."""
    rows = np.flatnonzero(line.column(NEAR_THE_TOUR))
    gap = a_less_b(line.matches, rows)
    columns = ((name, values[rows].sum(axis=1) if name in SUMMED else gap(values)) for name, values in named)
    return pl.DataFrame({name: (values.round(DECIMALS) + 0).astype(np.float32) for name, values in columns})


def _strength(run: Run) -> Named:
    line, rated, earlier = run.line, run.strength, run.line.earlier("strength")
    below_tour = line.column(LOWER_LEVEL | QUALIFYING)
    yield "strength", rated.total
    yield "form", rated.form
    yield "hindsight", rated.hindsight
    yield "uncertainty", np.sqrt(rated.variance)
    yield "strength_at_slam", rated.total * line.column(SLAM)
    yield "strength_late", rated.total * line.column(c("stage") >= STAGES["QF"])
    yield "strength_below_tour", rated.total * below_tour
    rank = rank_score(np.nan_to_num(line.rank, nan=UNRANKED))
    yield "rank", rank
    yield "rank_below_tour", rank * below_tour
    yield "unranked", np.isnan(line.rank)
    for name, values in (("level_change", rated.level), ("rank_change", rank)):
        prior, days = getattr(run.settings.features, name)
        count = earlier.total(1, days)
        yield name, (count * values - earlier.total(values, days)) / (count + prior)


def _career(run: Run) -> Named:
    line, conditions, settings, earlier = run.line, run.conditions, run.settings.features, run.line.earlier("career")
    yield "age", line.age - MIDDLE_AGE
    yield "youth", np.maximum(ADULT_AGE - line.age, 0)
    yield "experience", np.log(settings.few_matches + earlier.total(1))
    year = earlier.total(1, YEAR_DAYS)
    yield "matches_in_year", np.log1p(year)
    yield "tour_experience", np.log1p(earlier.total(line.column(~LOWER_LEVEL & ~QUALIFYING), settings.experience_days))
    yield "usual_occasion", earlier.total(conditions.occasion, YEAR_DAYS) / (settings.few_matches + year)
    yield "at_home", conditions.at_home
    yield "at_home_below_tour", conditions.at_home * line.column(LOWER_LEVEL)
    yield "qualifier", conditions.entered_as("Q")
    yield "wild_card", conditions.entered_as("WC")
    yield "protected_rank", conditions.entered_as("PR", "SR")
    yield "height", np.nan_to_num(line.trait(c("height").cast(pl.Float64)) - USUAL_HEIGHT[run.league])


def _schedule(run: Run) -> Named:
    line, settings, earlier = run.line, run.settings.features, run.line.earlier("schedule")
    games = line.games.sum(axis=1, keepdims=True)
    opening = earlier.changed(line.key(c("event_id")))
    days_out = np.maximum(line.day - earlier.last(line.day, np.inf), 0)
    absence = np.log(line.absence.clip(settings.break_days, LONGEST_ABSENCE) / settings.break_days)
    yield "absence", absence
    yield "absence_by_age", absence * (line.age - MIDDLE_AGE)
    yield "rest", np.log1p(np.minimum(days_out, MONTH_DAYS))
    yield "opening_match", opening
    yield "strength_at_opening", run.strength.total * (opening[:, :1] & opening[:, 1:])
    yield "just_arrived", opening & (days_out <= ARRIVAL_DAYS)
    yield "recent_losses", np.sqrt(earlier.total(1 - line.won, settings.loss_days))
    yield "last_match_length", np.where(opening, 0, earlier.last(games) - USUAL_GAMES)
    brief, fortnight, months = settings.workload_days
    yield "games_in_days", earlier.total(games, brief)
    yield "games_in_fortnight", earlier.total(games, fortnight)
    yield "matches_in_months", np.log1p(earlier.total(1, months))
    yield "withdrew_last_time", line.ledger("listed", line.who, ~line.probe).last(~line.completed * (1 - line.won), 0)


def _surface(run: Run) -> Named:
    line, conditions, settings, earlier = run.line, run.conditions, run.settings.features, run.line.earlier("surfaces")
    on_surface = line.ledger("on surface", joint_key(line.who, conditions.surface), line.played)
    years = on_surface.total(1, settings.experience_days)
    yield "surface_liking", run.strength.surface
    yield "age_on_grass", (line.age - MIDDLE_AGE) * conditions.on("grass")
    yield "changed_surface", earlier.changed(conditions.surface)
    yield "surface_practice", np.log1p(on_surface.total(1, settings.practice_days))
    yield "surface_share", (years + 1) / (earlier.total(1, settings.experience_days) + settings.few_matches)
    yield "grass_experience", np.log1p(years) * conditions.on("grass")


def _serve_first(run: Run) -> np.ndarray:
    return (run.conditions.serving - run.conditions.returning) / SERVE_UNIT


def _serve(run: Run) -> Named:
    line, conditions, serving, settings = run.line, run.conditions, run.serving, run.settings.features
    serve_first = _serve_first(run)
    yield "serve_first", serve_first
    yield "serve_first_on_clay", serve_first * conditions.on("clay")
    yield "serve_first_on_grass", serve_first * conditions.on("grass")
    yield "serve_first_by_speed", serve_first * conditions.speed
    counted = line.earlier("counted").total(np.isfinite(line.sides("served")), YEAR_DAYS)
    beyond = settings.points_slope * (serving.serve + serving.returns) - run.strength.total
    yield "points_rating", np.minimum(counted / settings.points_matches, 1) * beyond
    yield "serve_rating_lead", serving.serve - serving.returns
    yield "serve_level", serving.level


def _record(run: Run) -> Named:
    """Results beyond what the filter expected, shrunk towards none."""
    line, conditions, settings, earlier = run.line, run.conditions, run.settings.features, run.line.earlier("record")
    (in_results, in_games, information), country, total = run.surprises, conditions.country, run.strength.total
    pair = line.ledger("pair", joint_key(line.who, line.who[:, ::-1]), line.completed)
    # Each side holds half, as the two are subtracted.
    yield "head_to_head", pair.mean((in_results + in_games) / 2, information, *settings.rivalry) / 2
    yield "clutch", earlier.mean(in_results, information, *settings.clutch)
    here = line.ledger("venue", joint_key(line.who, conditions.venue), line.completed)
    yield "venue_record", here.mean(in_games, information, *settings.venue)
    abroad = line.completed & (country != country[:, ::-1]) & (country != 0)
    for name, key in (("country_on_surface", conditions.surface), ("country_at_venue", conditions.venue)):
        compatriots = line.ledger(name, joint_key(country, key), abroad, UNSETTLED_DAYS)
        yield name, compatriots.settled_mean(in_games, information, *getattr(settings, name))
    # A match is harder to call for a player who is little known, keeps sets close on serve, or plays up or down.
    outranked = (total[:, ::-1] - total).clip(-WIDEST_GAP, WIDEST_GAP)
    leveller = earlier.mean((in_results + in_games) * outranked, information, *settings.leveller).clip(*LEVELLERS)
    by_serve = settings.doubt_from_serve * _serve_first(run).clip(*SERVERS)
    yield "doubt", (settings.doubt_from_variance * run.strength.variance + by_serve + leveller).clip(LEAST_DOUBT)
