"""Learns where a league's seasons begin, from its dates and fixtures alone."""

import polars as pl

from league_assets.settings import Seasons
from shared.data.refusals import refuse

c = pl.col


def with_seasons(games: pl.DataFrame, settings: Seasons) -> pl.DataFrame:
    """Fill in `season`: the year in which each ends or, with several to a year, its number.

    Seasons that a file states stand. A game without one, such as a later fixture, joins those played around it.
    """
    games = games.sort("date", maintain_order=True)
    begun = pl.Series(_first_rows(games, settings), dtype=pl.Int64).search_sorted(
        pl.arange(games.height, eager=True), "right"
    )
    games = games.with_columns(spell=begun)
    if games["season"].count():
        stated = games.with_columns(c("season").forward_fill().backward_fill().over("spell"))
        refuse(stated, c("season").is_null(), "it has no season, though other games have. Give every season, or none.")
        return stated.drop("spell")
    year = c("date").dt.year().max().over("spell")
    return games.with_columns(
        season=pl.when(year.n_unique() == c("spell").n_unique()).then(year).otherwise("spell")
    ).drop("spell")


def _first_rows(games: pl.DataFrame, settings: Seasons) -> list[int]:
    firsts, pauses = [0], games["date"].diff().dt.total_days()
    for row in (pauses >= settings.shortest_break).arg_true():
        if _starts_anew(games[firsts[-1] : row], games[row:], pauses[row], settings):
            firsts.append(row)
    return firsts


def _starts_anew(season: pl.DataFrame, later: pl.DataFrame, pause: int, settings: Seasons) -> bool:
    """After a winter break come the return games. After a season's end come the same games again, or new teams."""
    if pause >= settings.longest_pause or (later["date"][0] - season["date"][0]).days >= settings.longest_season:
        return True
    teams, fixtures = {*season["home_id"], *season["away_id"]}, set(season.select("home_id", "away_id").rows())
    if season.height < len(teams):  # it has hardly begun
        return False
    resumed = later.head(len(teams)).select("home_id", "away_id").rows()
    playing = {team for fixture in resumed for team in fixture}
    repeated = sum(fixture in fixtures for fixture in resumed) >= settings.repeats * len(resumed)
    return len(playing - teams) >= settings.newcomers * len(playing) or (repeated and pause >= settings.usual_break)
