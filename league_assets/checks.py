"""What a league's owner should hear about its files."""

from collections.abc import Iterator
from datetime import date

import polars as pl

from league_assets import season
from league_assets.results import DECIDED
from shared.data.health import Finding, as_findings
from shared.sport import Sport

c = pl.col
GAMES_TO_MIX = 3
"""Games for each team, by which all should be linked through their opponents."""


def findings(sport: Sport, known_games: pl.DataFrame, refusals: pl.DataFrame, dates: pl.DataFrame) -> pl.DataFrame:
    """Of every folder, also those that have no edition."""
    waiting = ("no results", False, "Its folder has no result to rank it by yet.")
    found = {league.name: [waiting] for league in sport.leagues if sport.finds_leagues}
    found |= {league: [("refused", True, cause)] for league, cause in refusals.rows()}
    for league, as_of in dates.select("league", "as_of").rows():
        found[league] = list(_of_season(season.current(known_games.filter(league=league)), as_of))
    return as_findings(found)


def _of_season(games: pl.DataFrame, as_of: date) -> Iterator[Finding]:
    if not season.is_foreseeable(games):
        yield "no fixtures", False, "No finishes are projected. To have them, add the games to come, without scores."
    if (overdue := games.filter(~DECIDED, c("date") < as_of)).height:
        first = "{home_team} v {away_team} on {date}".format(**overdue.row(0, named=True))
        yield (
            "missing results",
            False,
            f"Past games without a result count as still to come: {overdue.height}, from {first}.",
        )
    linked: dict[str, set[str]] = {}
    for home, away in games.select("home_id", "away_id").rows():
        if away not in (group := linked.setdefault(home, {home})):
            group |= linked.get(away, {away})
            linked |= dict.fromkeys(group, group)
    groups = len({min(group) for group in linked.values()})
    if groups > 1 and 2 * games.height >= GAMES_TO_MIX * len(linked):
        advice = "so they cannot be ranked against each other. Give each division a folder of its own."
        yield "separate groups", False, f"The teams form {groups} groups that never meet, {advice}"
