"""The shared model of total points, told about box scores and line-ups."""

from datetime import date

import polars as pl

from nba_assets.players.form import POSSESSIONS
from nba_assets.players.lineups import team_totals
from nba_assets.players.minutes import on_court
from nba_assets.players.traits import SCORING
from nba_assets.settings import BOX
from shared.ratings.totals import Totals, TotalsSettings, rate_totals

c = pl.col
MEASURES = {
    "possessions": POSSESSIONS / 2,
    "three_point_luck": c("three_point_luck"),
    "free_throws": c("free_throws_attempted"),
    "rebounds": c("offensive_rebounds"),
    "overtimes": ((c("minutes") - 480) / 50).round().clip(0, 3),
}


def with_next_lineups(lineups: pl.DataFrame, players: pl.DataFrame, as_of: date) -> pl.DataFrame:
    """Add each team's line-up as expected for its next game."""
    teams = players.select("team_id").unique(maintain_order=True).with_columns(date=as_of, ahead=0)
    traits = team_totals(on_court(players, teams), players.select(SCORING).to_numpy(), teams.height)
    named = {f"{when}_{trait}": traits[:, i] for when in ("expected", "active") for i, trait in enumerate(SCORING)}
    lineups = lineups.select("game_id", "team_id", "date", "minutes", "three_point_luck", *named)
    return pl.concat([lineups, teams.with_columns(**named)], how="diagonal_relaxed")


def game_totals(
    games: pl.DataFrame, team_box: pl.DataFrame, lineups: pl.DataFrame, as_of: date | None, settings: TotalsSettings
) -> Totals:
    """`games` have the champion's `expected` margin."""
    for rows, counts in ((team_box, BOX[1:]), (lineups, ["minutes", "three_point_luck"])):
        sums = rows.select("game_id", *counts).drop_nulls().group_by("game_id").agg(c(counts).sum(), sides=pl.len())
        sums = sums.filter(sides=2).drop("sides")
        games = games.join(sums, on="game_id", how="left", maintain_order="left")
    traits = [f"{when}_{trait}" for when in ("expected", "active") for trait in SCORING]
    return rate_totals(
        games,
        as_of,
        settings,
        margin="expected",
        postseason=c("stage") != "regular",
        measures=MEASURES,
        lineups=lineups.select("date", *traits, id="team_id"),
    )
