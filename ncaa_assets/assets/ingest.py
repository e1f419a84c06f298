"""From files to clean tables, whatever the date."""

from polars import DataFrame as Frame

from ncaa_assets import clean, linking, tables
from ncaa_assets.assets.graph import graph
from ncaa_assets.fields import choose_fields
from ncaa_assets.names import with_printable_names
from ncaa_assets.sources.combined import read_sources
from shared.data import additions, set_aside
from shared.data import tables as common
from shared.data.plain import read_odds
from shared.memo import remembered
from shared.ratings.margin_model import outcomes


@graph.tables(
    "raw",
    raw_games=tables.RawGames,
    raw_set_aside=common.SetAside,
    raw_teams=tables.RawTeams,
    raw_spellings=tables.RawSpellings,
    raw_fields=tables.RawFields,
    slots=tables.Slots,
)
def raw_tables(source_files: Frame) -> dict[str, Frame]:
    """Every source's rows."""
    return read_sources(source_files)


@graph.tables("clean", team_links=tables.TeamLinks, teams=tables.Teams, all_spellings=tables.AllSpellings)
def linked_teams(raw_games: Frame, raw_teams: Frame, raw_spellings: Frame) -> dict[str, Frame]:
    """One id for each team, whichever sources name it."""
    raw_teams = remembered(with_printable_names, raw_teams, raw_spellings)
    links, spellings = linking.link(raw_games, raw_teams, raw_spellings)
    return {"team_links": links, "teams": linking.merge_teams(raw_teams, links, raw_games), "all_spellings": spellings}


@graph.table(tables.Fields, "clean")
def fields(raw_fields: Frame, team_links: Frame, teams: Frame, all_spellings: Frame) -> Frame:
    """Each tournament's field, from the best source that has all of it."""
    return choose_fields(raw_fields, team_links, teams, all_spellings)


@graph.tables(
    "clean",
    games=tables.TracedGames,
    outcomes=common.Outcomes,
    market_lines=additions.TracedLines,
    set_aside=common.SetAside,
)
def clean_games(
    raw_games: Frame,
    raw_set_aside: Frame,
    team_links: Frame,
    teams: Frame,
    all_spellings: Frame,
    fields: Frame,
    source_files: Frame,
) -> dict[str, Frame]:
    """Every Division I result once, and the rows left out, with reasons."""
    games, aside = clean.clean_games(raw_games, team_links, teams, fields)
    lines, unmatched = clean.clean_lines(read_odds(source_files), games, all_spellings)
    left_out = set_aside.table(source_files, raw_set_aside, aside, unmatched)
    return {"games": games, "outcomes": outcomes(games), "market_lines": lines, "set_aside": left_out}
