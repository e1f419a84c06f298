"""Questions that an edition can answer about teams."""

from collections.abc import Sequence

import polars as pl

from cfb_assets.pricing import price
from shared.data.names import Names
from shared.data.sides import PLAYED
from shared.errors import PressboxError
from shared.publishing.editions import Edition

c = pl.col
SHOWN = ("conference_title", "playoffs", "title")


def predict(edition: Edition, home_team: str, away_team: str, neutral: bool) -> pl.DataFrame:
    names = edition.names()
    a, b = names.opponents(home_team, away_team)
    priced = price(edition, pl.DataFrame({"a_id": [a], "b_id": [b], "neutral": [neutral]}))
    return priced.select(
        home_team=pl.lit(names.shown[a]),
        away_team=pl.lit(names.shown[b]),
        neutral="neutral",
        home_team_prob_win="p_a",
        home_margin="margin",
        total="total" if "total" in priced else None,
    )


def whatif(
    edition: Edition, win: Sequence[str], lose: Sequence[str], win_out: Sequence[str], simulations: int
) -> tuple[pl.DataFrame, list[str]]:
    """Each team's odds and their change, the teams named first, and the results supposed, in words.

    A team in `win` or `lose` does so in its next game, and in the one after if it is named again.
    """
    from cfb_assets.season.odds import odds_given
    from cfb_assets.season.play import Season, stored_committee

    if not (win or lose or win_out):
        raise PressboxError("Name a team with --win, --lose or --win-out.")
    if not edition.has("season_teams") or edition.table("season_teams").is_empty():
        raise PressboxError(f"The edition of {edition.label} has no simulated season.")
    season, names = Season(edition.table("season_teams"), edition.table("season_games")), edition.names()
    asked = [(names.find(team), True) for team in win] + [(names.find(team), False) for team in lose]
    sweeping = [names.find(team) for team in win_out]
    home_wins = _decided(season.games, asked, sweeping, names)
    odds = odds_given(season, stored_committee(edition.table("committee_weights")), home_wins, simulations)
    before = edition.table("title_odds").select("id", "conference", c(*SHOWN).name.prefix("old_"))
    changes = odds.join(before, on="id").with_columns(
        *((c(name) - c(f"old_{name}")).alias(f"{name}_change") for name in ("playoffs", "title")),
        conference_title=pl.when(c("old_conference_title").is_not_null()).then("conference_title"),
    )
    named = c("id").is_in([*sweeping, *dict(asked)])
    ordered = changes.sort(~named, -c("playoffs_change").abs() - c("title_change").abs(), "id")
    results = []
    for row, won in sorted(home_wins.items()):
        day, home, away = season.games[row].select("date", "home_team", "away_team").row(0)
        results.append(f"{home} beats {away} on {day}" if won else f"{away} beats {home} on {day}")
    columns = "name", "conference", "conference_title", "playoffs", "playoffs_change", "title", "title_change"
    return ordered.select(columns), results


def _decided(games: pl.DataFrame, asked: list[tuple[str, bool]], sweeping: list[str], names: Names) -> dict[int, bool]:
    """Whether the home team wins, by row of `games`."""
    ahead = games.with_row_index("row").filter(~PLAYED)

    def games_of(team: str, at_least: int) -> list[tuple[int, bool]]:
        own = ahead.filter((c("home_id") == team) | (c("away_id") == team)).select("row", c("home_id") == team).rows()
        if len(own) < at_least:
            raise PressboxError(f"{names.shown[team]} has {len(own) or 'no'} listed game{'s' * (len(own) != 1)} left.")
        return own

    results = []
    for place, (team, wins) in enumerate(asked):
        earlier = sum(other == team for other, _ in asked[:place])
        row, at_home = games_of(team, earlier + 1)[earlier]
        results.append((row, wins == at_home))
    for team in sweeping:
        results += games_of(team, 1)[sum(other == team for other, _ in asked) :]
    for row, won in results:
        if (row, not won) in results:
            home, away = games[row].select("home_team", "away_team").row(0)
            raise PressboxError(f"{home} and {away} play each other, and one must win and the other lose.")
    return dict(results)
