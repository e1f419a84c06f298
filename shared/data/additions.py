"""A user's plain results and odds, as corrections and additions to a real league."""

from collections.abc import Collection

import polars as pl

from shared.data import plain, set_aside
from shared.data.names import Names
from shared.data.refusals import OWN_LEAGUE_HINT, find_ids, refuse
from shared.data.set_aside import Fault
from shared.data.sides import SIDES
from shared.data.tables import MarketLines, Traced
from shared.evaluation.lines import with_team_ids

c = pl.col
MOST_TEAMS = 1_500
"""Colleges' lists name their opponents from other divisions too."""
LEAGUES = {"nba", "wnba", "g league", "ncaam", "ncaaw", "cfb", "nfl", "nhl", "mlb", "atp", "wta"}
"""Any other word in a `league` column, such as Cup, is taken for a competition within the league."""


class TracedLines(Traced, MarketLines):
    """The odds in the files that match a game. No champion takes them as an input."""


def results(
    source_files: pl.DataFrame, leagues: Collection[str], season_starts: int, most_points: int
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows about these leagues, and those set aside. `merging.merge` then joins them to the feed's."""
    games, skipped = plain.listings(source_files, season_starts, MOST_TEAMS)
    cancelled = Fault((c("home_score") == 0) & (c("away_score") == 0), "postponed or cancelled")
    games, aside = set_aside.split(games, [_of_another(leagues), plain.FORFEITED, cancelled], set_aside.MATCHUP)
    high = pl.max_horizontal(plain.SCORES)
    refuse(games, high > most_points, "a score of {} cannot be right.", high)
    return games.drop("forfeited_by"), pl.concat([skipped, aside.drop("league")])


def refuse_draws(games: pl.DataFrame) -> None:
    level = c("home_score") == c("away_score")
    refuse(games, level, "the scores are level. Leave both empty for a game that is still to be played.")


def with_known_teams(games: pl.DataFrame, names: Names) -> pl.DataFrame:
    """Give results the league's ids and names, or stop at the first team that it does not have."""
    home, away = find_ids(games, ["home_team", "away_team"], names.exactly, OWN_LEAGUE_HINT)
    named = games.with_columns(home_id=home, away_id=away)
    refuse(named, c("home_id") == c("away_id"), "a team plays itself.")
    return named.with_columns(c(f"{side}_id").replace(names.shown).alias(f"{side}_team") for side in SIDES)


def lines(odds: pl.DataFrame, games: pl.DataFrame, names: Names, league: str) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Plain odds for one league's games, with ids, and the rows set aside. Of two rows for a game, the last counts."""
    game = pl.struct("date", low=pl.min_horizontal("home_id", "away_id"), high=pl.max_horizontal("home_id", "away_id"))
    unknown = pl.when(c("home_id").is_null()).then("home").when(c("away_id").is_null()).then("away")
    faults = [
        _of_another([league]),
        Fault(unknown.is_not_null(), pl.format("no team is called {}", unknown)),
        Fault(~game.is_in(games.select(game).to_series().implode()), "these teams have no game on that day"),
        Fault(~game.is_last_distinct(), "a later row prices the same game"),
    ]
    kept, aside = set_aside.split(with_team_ids(odds, names), faults, pl.format("odds of {} at {}", "away", "home"))
    return kept.with_columns(league=pl.lit(league)), aside.with_columns(league=pl.lit(league))


def _of_another(leagues: Collection[str]) -> Fault:
    other = c("league").str.to_lowercase().is_in(sorted(LEAGUES - {*leagues}))
    return Fault(other, pl.format("its league is {}", "league"))
