"""The published standings: records so far, projected records and odds."""

import polars as pl

from nba_assets.schedule import sides
from nba_assets.season.simulate import lay_out, simulate
from shared.data.sides import PLAYED
from shared.ratings.ranking import WEEK, rank

c = pl.col


def with_records(teams: pl.DataFrame, games: pl.DataFrame) -> pl.DataFrame:
    """Add `wins` and `losses` in the regular-season games of one season."""
    records = (
        sides(games.filter(PLAYED, stage="regular"))
        .group_by("team_id")
        .agg(wins=(c("margin") > 0).sum(), losses=(c("margin") < 0).sum())
    )
    joined = teams.join(records, on="team_id", how="left", maintain_order="left")
    return joined.with_columns(c("wins", "losses").fill_null(0).cast(pl.Int32))


def season_odds(teams: pl.DataFrame, games: pl.DataFrame, simulations: int, seed: int = 0) -> pl.DataFrame:
    """Each team's simulated season, likeliest champion first."""
    odds = with_records(teams, games).hstack(simulate(lay_out(teams, games), simulations, seed))
    low, high = c("wins_low"), c("wins_high")
    in_words = pl.when(low == high).then(low.cast(pl.String)).otherwise(pl.format("{} to {}", low, high))
    return odds.with_columns(id="team_id", name="team", win_range=in_words).sort(
        "title", "playoffs", "projected_wins", "id", descending=[True, True, True, False]
    )


def place_by(column: str) -> pl.Expr:
    """First place for the highest value. Ties go to the earlier row."""
    return c(column).round(6).rank("ordinal", descending=True)


def power_rankings(history: pl.DataFrame, odds: pl.DataFrame, elastic: pl.DataFrame) -> pl.DataFrame:
    """Teams by rating, which owes nothing to the schedule, beside projections that do."""
    last = c("date").max()
    ranked = rank(history.filter(c("date") == last), history.filter(c("date") == last - WEEK))
    projected = c("projected_wins").round().cast(pl.Int32)
    return (
        ranked.join(odds.drop("league", strict=False), on="id", maintain_order="left")
        .join(elastic.select("id", elastic_rank="rank"), on="id", how="left", maintain_order="left")
        .with_columns(
            record=pl.format("{}\u2013{}", "wins", "losses"),  # a spreadsheet would take 12-3 for a date
            projected_record=pl.format("{}\u2013{}", projected, c("games") - projected),
            ytd_win_rate=(c("wins") / (c("wins") + c("losses"))).fill_nan(None),
            future_win_rate=pl.when(c("games") > c("wins") + c("losses")).then(
                (c("projected_wins") - c("wins")) / (c("games") - c("wins") - c("losses"))
            ),
            season_win_rate=(c("projected_wins") / c("games")).fill_nan(None),
        )
        .with_columns(projected_rank=place_by("season_win_rate"))
    )
