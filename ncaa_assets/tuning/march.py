"""Losses on past fields, and on the public's picks."""

import math
from dataclasses import replace
from datetime import timedelta
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

from ncaa_assets.backtest.selection import SIMULATIONS, Februaries
from ncaa_assets.brackets.crowd import modelled_rates, read_rates
from ncaa_assets.brackets.tournament import Tournament
from ncaa_assets.champion import fit_champion
from ncaa_assets.linking import names_in
from ncaa_assets.pricing import Pricer
from ncaa_assets.season.selection import contenders, fit_committee, past_sheets
from ncaa_assets.settings import Settings
from ncaa_assets.sources.brackets import PICK_RATES
from ncaa_assets.sources.naming import league_in_file_name
from ncaa_assets.tables import Postseason, Slots
from shared.data.sides import PLAYED
from shared.evaluation.metrics import losses
from shared.ratings.margin_model import outcomes
from shared.ratings.tuning import Losses

c = pl.col
Frame = pl.DataFrame
FIELDS = 9
"""How many of the latest are scored."""
RUNG = 1.4
"""The ratio between the noises at which bids are simulated."""
SHARE_SD = 0.04
"""About how far the modelled shares of picks fall from the real ones."""


def _latest(rows: Frame, through: int, seasons: int = FIELDS) -> Frame:
    return rows.filter(c("season").is_between(through - seasons + 1, through))


def of_first_committee(team_sheets: Frame, through: int) -> Losses:
    """The committee of a league with no earlier field, which has only its priors."""
    seasons = contenders(_latest(team_sheets, through)).partition_by("season")
    return lambda s: np.concatenate([[], *map(fit_committee(team_sheets.clear(), s.selection).losses, seasons)])


def of_resumes(games: Frame, teams: Frame, fields: Frame, form: Frame, through: int) -> Losses:
    """Each field by a committee fitted on those before it."""
    fields = _latest(fields, through, FIELDS + Settings().selection.seasons)

    def field_losses(s: Settings) -> np.ndarray:
        sheets = past_sheets(games["league"][0], games, teams, fields, form, s.selection) if fields.height else None
        if sheets is None:
            return np.empty(0)
        scored = contenders(_latest(sheets, through)).group_by("season", maintain_order=True)
        return np.concatenate(
            [
                [],
                *(fit_committee(sheets.filter(c("season") < year), s.selection).losses(own) for (year,), own in scored),
            ]
        )

    return field_losses


def of_bids(games: Frame, teams: Frame, fields: Frame, sheets: Frame, through: int) -> Losses:
    """Each February's chances of a bid, with the rest of the schedule listed and without it."""
    games, sheets, usual = games.filter(c("season") <= through), sheets.filter(c("season") <= through), Settings()
    if sheets.is_empty():
        return lambda _: np.empty(0)
    past = Februaries(games["league"][0], games, teams, fields, sheets)
    outlooks = past.outlooks(usual.ratings, usual.champion, usual.selection)
    outlooks += [replace(one, season=replace(one.season, games=one.season.games.filter(PLAYED))) for one in outlooks]

    @cache
    def on_rung(place: int, rung: int) -> np.ndarray:
        own = replace(usual.selection, simulations=SIMULATIONS, noise=RUNG**rung, unlisted_variance=0.0)
        if (bids := past.bids([replace(outlooks[place], settings=own)])) is None:
            return np.empty(0)
        bids = bids.sort("id")
        return losses(bids["bid"].clip(0.5 / SIMULATIONS, 1 - 0.5 / SIMULATIONS), bids["chosen"])

    def bid_losses(s: Settings) -> np.ndarray:
        """Simulations are too grainy for a small step to show a slope, so losses are read off between rungs."""
        parts = [np.empty(0)]
        for place, outlook in enumerate(outlooks):
            rung, above = divmod(math.log(max(replace(outlook, settings=s.selection).noise, 0.1), RUNG), 1)
            parts.append((1 - above) * on_rung(place, int(rung)) + above * on_rung(place, int(rung) + 1))
        return np.concatenate(parts)

    return bid_losses


def of_crowd(files: Frame, spellings: Frame, fields: Frame, features: Frame, form: Frame, through: int) -> Losses:
    """Against the source files of pick rates, of either league. A file's name gives its league and season."""
    files = files.filter(layout=PICK_RATES.name).with_columns(file="name")
    files = files.with_columns(league=league_in_file_name(), season=c("name").str.extract(r"(20\d\d)").cast(pl.Int32))
    known = []
    for path, league, season in files.filter(c("season") <= through).select("path", "league", "season").rows():
        if (field := fields.filter(league=league, season=season)).is_empty():
            continue
        tournament = Tournament.build(league, field, Slots.create_empty(), Postseason.create_empty())
        model = fit_champion(outcomes(features.filter(c("season") < season, league=league)), Settings().champion)
        monday = form.filter(league=league, date=field["selection_sunday"][0] + timedelta(days=1))
        rates, _ = read_rates(Path(path), tournament, names_in(spellings, league))
        known.append((tournament, Pricer(model.strengths(monday), model.curve), rates))

    def share_losses(s: Settings) -> np.ndarray:
        misses = [(modelled_rates(drawn, pricer, s.crowd) - rates).ravel() for drawn, pricer, rates in known]
        return (np.concatenate([[], *misses]) / SHARE_SD) ** 2 / 2

    return share_losses
