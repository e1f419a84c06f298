"""The committee: whom it takes, and where it seeds them."""

from datetime import timedelta
from typing import NamedTuple

import numpy as np
import polars as pl

from ncaa_assets.brackets.tournament import LINES
from ncaa_assets.season.conferences import Conferences
from ncaa_assets.season.resumes import TeamSheets
from ncaa_assets.season.schedule import GAME_COLUMNS, Season
from ncaa_assets.seasons import POSTSEASON
from ncaa_assets.settings import SelectionSettings
from shared.data.sides import PLAYED
from shared.memo import remembered
from shared.simulation.selection import Committee, select

c = pl.col
SEASONS_KEPT = 20
CONTENDERS = 100
"""Teams left out below this rank say nothing about the committee's taste."""
BUBBLE = 4
LEAST_WEIGHT = 0.1


def team_sheets(season: Season, settings: SelectionSettings) -> pl.DataFrame:
    """The terms of each team that may be chosen, and who holds an automatic bid."""
    conferences = Conferences(season)
    sheets = season.teams.select("season", "id", "name", "conference").with_columns(
        **TeamSheets(season, settings).terms(conferences.leaders())
    )
    return sheets.filter(c("automatic") | conferences.eligible)


def past_sheets(
    league: str,
    games: pl.DataFrame,
    teams: pl.DataFrame,
    fields: pl.DataFrame,
    form: pl.DataFrame,
    settings: SelectionSettings,
) -> pl.DataFrame | None:
    """The sheets on each known field's Selection Sunday, with the seed that each team then got as its `place`."""
    mondays = fields.select("season", date=c("selection_sunday") + timedelta(days=1)).unique()
    form = form.join(mondays.top_k(SEASONS_KEPT, by="season"), on=["season", "date"], how="semi", maintain_order="left")
    if form.is_empty():
        return None
    seasons = c("season") <= form["season"].max()
    games = games.select(GAME_COLUMNS).filter(seasons, PLAYED, c("stage") != POSTSEASON)
    ratings = form.select("season", "date", "id", "margin")
    sheets = remembered(_each_season, league, games, teams.filter(seasons), ratings, settings)
    return sheets.join(
        fields.select("season", "id", place="seed"), on=["season", "id"], how="left", maintain_order="left"
    )


def _each_season(
    league: str, games: pl.DataFrame, teams: pl.DataFrame, form: pl.DataFrame, settings: SelectionSettings
) -> pl.DataFrame:
    seasons = (Season.of(league, games, teams, monday) for monday in form.partition_by("season"))
    return pl.concat(team_sheets(season, settings) for season in seasons)


def fit_committee(sheets: pl.DataFrame, settings: SelectionSettings) -> Committee:
    """From the latest seasons' sheets. With none, it has the weights of the settings."""
    recent = sheets.filter(c("season").rank("dense", descending=True) <= settings.seasons)
    priors = {
        term: (weight, settings.weight_sd * max(abs(weight), LEAST_WEIGHT)) for term, weight in settings.weights.items()
    }
    return Committee.fit(contenders(recent), priors)


def contenders(sheets: pl.DataFrame) -> pl.DataFrame:
    near = c("wins_above_bubble").rank(descending=True).over("season") <= CONTENDERS
    return sheets.filter(near | c("place").is_not_null())


def field_size(league: str, year: int, fields: pl.DataFrame, settings: SelectionSettings) -> int:
    """The size announced for this season, or that of the last field before it, whichever is newer."""
    announced = {int(first): size for first, size in settings.field_size[league].items() if int(first) <= year}
    sizes = dict(fields.filter(c("season") < year).group_by("season").len().rows()) | announced
    return sizes[max(sizes)] if sizes else LINES


class Seeding(NamedTuple):
    """Arrays of teams, whose last axis is the simulated season."""

    lines: np.ndarray
    """The 64 lines in order of merit, four to a seed."""
    play_in_lines: np.ndarray
    challengers: np.ndarray
    """Those who play in against the team on each of `play_in_lines`."""


def seeding(score: np.ndarray, automatic: np.ndarray, size: int) -> Seeding:
    """The last automatic qualifiers play in among themselves, as do the last at-large teams, in equal numbers."""
    field = select(score, size, automatic)
    is_automatic, games = np.take_along_axis(automatic, field, 0), size - LINES
    qualifiers = int(is_automatic[:, 0].sum())
    # In a league of a few conferences, even the last champions would be top seeds.
    among_qualifiers = (games + 1) // 2 if 3 * qualifiers >= size else 0
    by_kind = np.argsort(~is_automatic, axis=0, kind="stable")
    pairs = np.vstack(
        [by_kind[qualifiers - 2 * among_qualifiers : qualifiers], by_kind[size - 2 * (games - among_qualifiers) :]]
    )
    keeps_line = np.ones(field.shape, dtype=bool)
    np.put_along_axis(keeps_line, pairs[1::2], False, 0)
    lines = field.T[keeps_line.T].reshape(-1, LINES).T
    return Seeding(
        lines, np.take_along_axis(keeps_line.cumsum(0) - 1, pairs[::2], 0), np.take_along_axis(field, pairs[1::2], 0)
    )


def has_room(automatic: np.ndarray, eligible: np.ndarray, size: int) -> bool:
    """Whether a league can fill such a field, and the field can hold its champions."""
    return automatic.sum() < LINES <= size <= (eligible | automatic).sum()


def projected_field(sheets: pl.DataFrame, committee: Committee, size: int) -> pl.DataFrame | None:
    """One season's field in order of merit, and the first teams left out.

    Regions follow the S-curve alone: the real ones also heed geography, and keep rivals apart.
    """
    automatic, score = sheets["automatic"].to_numpy(), committee.predict(sheets).round(6)
    if not has_room(automatic, np.ones_like(automatic), size):
        return None
    untied = score - 1e-10 * np.arange(len(score))
    drawn = seeding(untied[:, None], automatic[:, None], size)
    line = np.full(sheets.height, np.nan)
    line[drawn.lines[:, 0]], line[drawn.challengers[:, 0]] = np.arange(LINES), drawn.play_in_lines[:, 0]
    teams = sheets.with_columns(score=score, line=pl.Series(line).fill_nan(None).cast(pl.Int32))
    teams = teams.sort(c("line").is_null(), -c("score"), "id")
    chosen, region = c("line").is_not_null(), pl.min_horizontal(c("line") % 8, 7 - c("line") % 8)
    last_in = (chosen & ~c("automatic")).cum_sum(reverse=True) <= BUBBLE
    return teams.head(size + BUBBLE).select(
        *("season", "id", "name", "conference", "score"),
        overall=pl.int_range(1, pl.len() + 1),
        seed=c("line") // 4 + 1,
        region=pl.format("Region {}", region + 1),
        meets=pl.format("Region {}", 4 - region),
        play_in=chosen & c("line").is_duplicated(),
        status=pl.when("automatic")
        .then(pl.lit("automatic"))
        .when(~chosen)
        .then(pl.lit("first four out"))
        .when(last_in)
        .then(pl.lit("last four in"))
        .otherwise(pl.lit("at large")),
    )
