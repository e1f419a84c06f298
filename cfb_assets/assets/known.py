"""The cut: what was known at the edition's date. Nothing later in the graph reads the tables before it."""

from datetime import date

import polars as pl

from cfb_assets import LEAGUE, checks, known
from cfb_assets.assets.graph import graph
from cfb_assets.preseason import standardised
from cfb_assets.season import committee
from cfb_assets.season.rules import FIRST_PLAYOFF
from cfb_assets.spellings import team_names
from cfb_assets.tables.games import Games, Lines
from cfb_assets.tables.plays import KnownPlays, PlayMargins
from cfb_assets.tables.season import Field
from cfb_assets.tables.teams import Adjustments, KnownRosters, RankedTeams
from cfb_assets.teams import ranked_teams
from shared.data.health import as_findings
from shared.data.tables import Findings


@graph.table(Games, "known")
def known_games(games: pl.DataFrame, as_of: date) -> pl.DataFrame:
    """The results and pairings known at the edition's date."""
    return known.known_games(games, as_of)


@graph.table(KnownPlays, "known")
def known_plays(plays: pl.DataFrame, known_play_margins: pl.DataFrame) -> pl.DataFrame:
    # By the margins, which unlike the games stay the same until there are new plays.
    known_ids = known_play_margins["game_id"].implode()
    return plays.select(KnownPlays.column_names()).filter(pl.col("game_id").is_in(known_ids))


@graph.table(PlayMargins, "known")
def known_play_margins(play_margins: pl.DataFrame, known_games: pl.DataFrame) -> pl.DataFrame:
    """Who had the better of the plays, in the known results."""
    return known.of_results(play_margins, known_games)


@graph.table(Lines, "known")
def known_lines(lines: pl.DataFrame, known_games: pl.DataFrame) -> pl.DataFrame:
    """The lines of the known results."""
    return known.of_results(lines, known_games)


@graph.table(KnownRosters, "known")
def known_rosters(rosters: pl.DataFrame, known_games: pl.DataFrame) -> pl.DataFrame:
    """The FBS teams' rosters in the seasons begun, in standard deviations of each season."""
    return standardised(rosters, known_games)


@graph.table(RankedTeams, "known")
def known_teams(known_games: pl.DataFrame) -> pl.DataFrame:
    """The FBS teams that the edition ranks."""
    return pl.DataFrame({"id": ranked_teams(known_games)}).with_columns(season=known_games["season"].max())


@graph.table(Adjustments, "known")
def known_adjustments(adjustments: pl.DataFrame, as_of: date) -> pl.DataFrame:
    """A user's adjustments, up to the edition's date."""
    return adjustments.filter(pl.col("date") <= as_of)


@graph.table(Field, "known")
def known_field(
    games: pl.DataFrame, typed_fields: pl.DataFrame, known_games: pl.DataFrame, as_of: date
) -> pl.DataFrame | None:
    """This season's playoff seeds, once they are drawn or typed."""
    season = known_games["season"].cum_max()[-1]
    if season < FIRST_PLAYOFF:
        return None
    return committee.known_field(games, typed_fields, team_names(known_games), season, as_of)


@graph.table(Findings, "known")
def findings(games: pl.DataFrame, known_play_margins: pl.DataFrame, as_of: date) -> pl.DataFrame:
    """Weeks without results, and games without plays."""
    with_plays = known_play_margins["game_id"]
    return as_findings(
        {LEAGUE: [*checks.examine(games, with_plays, as_of), *known.awaited_plays(games, with_plays, as_of)]}
    )
