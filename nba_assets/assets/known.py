"""The cut. Everything after it sees only what was known at the edition's date."""

from datetime import date

import polars as pl

from nba_assets import checks, known
from nba_assets.assets.graph import graph
from nba_assets.players.published import roster_findings
from nba_assets.players.roster import PlayerData, roster
from nba_assets.ratings import history_days
from nba_assets.tables import ingest, players
from shared.data import tables
from shared.data.health import as_findings


@graph.table(ingest.Games, "known")
def known_games(games: pl.DataFrame, as_of: date) -> pl.DataFrame:
    """Earlier results, then the games of one season that were certain to be played."""
    return known.known_games(games, as_of)


@graph.table(ingest.TeamBox, "known")
def known_team_box(team_box: pl.DataFrame, as_of: date) -> pl.DataFrame:
    """Earlier team box scores."""
    return known.before(team_box, as_of)


@graph.table(players.TeamLineups, "known")
def known_lineups(team_lineups: pl.DataFrame, as_of: date) -> pl.DataFrame:
    """The line-ups of earlier games."""
    return known.before(team_lineups, as_of)


@graph.table(players.KnownForm, "known")
def known_form(player_form: pl.DataFrame, as_of: date) -> pl.DataFrame:
    """Players' form over the last five years, as far as the Elastic model and `movement` need it."""
    return known.known_form(player_form, as_of)


@graph.table(players.Attendance, "known")
def known_attendance(attendance: pl.DataFrame, known_games: pl.DataFrame) -> pl.DataFrame:
    """Attendance in earlier seasons."""
    return attendance.filter(pl.col("season") < known_games["season"][-1])


@graph.table(players.Squads, "known")
def known_squads(
    known_games: pl.DataFrame,
    player_form: pl.DataFrame,
    attendance: pl.DataFrame,
    injury_reports: pl.DataFrame,
    roster_lists: pl.DataFrame,
    as_of: date,
) -> pl.DataFrame:
    """Each team's players, with their form and their chances of playing."""
    data = PlayerData(known.known_form(player_form, as_of), attendance, injury_reports, roster_lists)
    return roster(data, known_games, as_of)


@graph.table(players.Squads, "known")
def known_weekly_squads(
    known_games: pl.DataFrame,
    player_form: pl.DataFrame,
    attendance: pl.DataFrame,
    injury_reports: pl.DataFrame,
    roster_lists: pl.DataFrame,
    as_of: date,
) -> pl.DataFrame:
    """The same, as it was known in each week of the season."""
    data = PlayerData(known.known_form(player_form, as_of), attendance, injury_reports, roster_lists)
    return roster(data, known_games, *history_days(known_games, as_of))


@graph.table(tables.Findings, "known")
def findings(
    games: pl.DataFrame,
    lineups: pl.DataFrame,
    player_form: pl.DataFrame,
    injury_reports: pl.DataFrame,
    roster_lists: pl.DataFrame,
    known_games: pl.DataFrame,
    known_squads: pl.DataFrame,
    league: str,
    as_of: date,
) -> pl.DataFrame:
    """Missing games, results and box scores in the edition's season, and moves that it may not know of."""
    moves = roster_findings(known_squads, known.before(player_form, as_of), roster_lists, known_games, as_of)
    return as_findings({league: [*checks.findings(games, known_games, lineups, injury_reports, as_of), *moves]})
