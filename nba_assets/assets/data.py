"""From the files to clean tables and player form, none of which depends on the edition's date; then the cut."""

import polars as pl

from nba_assets import checks, clean
from nba_assets.assets.wiring import LEAGUE, graph, in_league
from nba_assets.known import known_games
from nba_assets.players import availability, form
from nba_assets.players.lineups import lineups as past_lineups
from nba_assets.sources import espn, nba_api, plain, reports
from nba_assets.study.features import features as study_features
from nba_assets.tables import inputs
from shared.data import tables
from shared.data.health import as_findings
from shared.ratings.margin_model import outcomes
from shared.ratings.team_elo import EloSettings, team_elo

Frames = tuple[pl.DataFrame, ...]


def stacked(*frames: pl.DataFrame) -> pl.DataFrame:
    return pl.concat(frames, how="diagonal_relaxed")


@graph.tables("raw", raw_games=inputs.RawGames, raw_team_box=inputs.RawTeamBox, raw_player_box=inputs.RawPlayerBox)
def raw(source_files: pl.DataFrame) -> Frames:
    games = stacked(espn.games(source_files), nba_api.games(source_files))
    players = espn.player_box(source_files)
    return (
        stacked(games, plain.games(source_files, games)),
        stacked(espn.team_box(source_files), nba_api.team_box(source_files)),
        stacked(players, nba_api.player_box(source_files, players)),
    )


@graph.tables(
    "clean",
    games=inputs.Games,
    team_box=inputs.TeamBox,
    player_box=inputs.PlayerBox,
    outcomes=tables.Outcomes,
    set_aside=tables.SetAside,
)
def cleaned(raw_games: pl.DataFrame, raw_team_box: pl.DataFrame, raw_player_box: pl.DataFrame) -> Frames:
    """Every result in the files, and the rows that were left out."""
    games, games_aside = clean.clean_games(raw_games)
    team_box, teams_aside = clean.clean_team_box(raw_team_box, games)
    player_box, players_aside = clean.clean_player_box(raw_player_box, games)
    return in_league(games, team_box, player_box, outcomes(games), stacked(games_aside, teams_aside, players_aside))


@graph.tables("clean", injury_reports=inputs.InjuryReports, roster_lists=inputs.RosterLists)
def dated_reports(source_files: pl.DataFrame, games: pl.DataFrame) -> Frames:
    return reports.injuries(source_files, games), reports.rosters(source_files, games)


@graph.tables("features", player_form=inputs.PlayerForm, attendance=inputs.Attendance, lineups=inputs.Lineups)
def players(player_box: pl.DataFrame, games: pl.DataFrame) -> Frames:
    player_form = form.player_form(player_box, games)
    attendance = availability.attendance(player_form, games)
    return player_form, attendance, past_lineups(player_form, attendance, games)


@graph.table(inputs.Elo, "ratings")
def elo(games: pl.DataFrame, edition_dates: pl.DataFrame, settings: EloSettings) -> pl.DataFrame:
    """The games known at the edition's date, with Elo ratings from before each. Every model starts from these."""
    return team_elo(known_games(games, edition_dates["as_of"].item()), settings)


@graph.table(tables.Findings, "edition")
def findings(
    games: pl.DataFrame,
    elo: pl.DataFrame,
    lineups: pl.DataFrame,
    injury_reports: pl.DataFrame,
    edition_dates: pl.DataFrame,
) -> pl.DataFrame:
    """Missing games, results and box scores in the edition's season."""
    return as_findings({LEAGUE: checks.findings(games, elo, lineups, injury_reports, edition_dates["as_of"].item())})


@graph.table(inputs.Features, "features")
def features(elo: pl.DataFrame, team_box: pl.DataFrame) -> pl.DataFrame:
    """What the classifiers know before each game: Elo, the season's record, rest and recent box scores."""
    return study_features(elo, team_box)
