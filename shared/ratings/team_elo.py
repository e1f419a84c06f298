"""Elo for teams that play in seasons, at home and away."""

from dataclasses import dataclass

import polars as pl

from shared.settings import setting


@dataclass(frozen=True)
class EloSettings:
    initial: float = setting(1500.0, "A new team's rating.")
    k: float = setting(20.0, "The most that one game can move a rating.", 0, 1000)
    home_advantage: float = setting(100.0, "What playing at home adds to a rating.", 0, 1000)
    carry_over: float = setting(
        0.75, "The share of its gap to a new team's rating that a team keeps over the summer.", 0, 1
    )


def team_elo(games: pl.DataFrame, settings: EloSettings) -> pl.DataFrame:
    """Add pre-game `home_elo`, `away_elo` and `p_home` to one league's games, which must be in order of play.

    Needs `season`, `home_id`, `away_id`, `neutral`, and `home_score` and `away_score`, null until played.
    """
    from shared.ratings.elo import elo

    # Row 2i is game i's home side, and row 2i + 1 its away side.
    sides = games.select("season", id=pl.concat_list("home_id", "away_id")).explode("id")
    new_season = (pl.col("season").diff().over("id") > 0).fill_null(False)
    team = (sides["id"].rank("dense") - 1).to_numpy()
    keep = sides.select(pl.when(new_season).then(settings.carry_over).otherwise(1.0)).to_series().to_numpy()
    run = elo(
        team[0::2],
        team[1::2],
        (((games["home_score"] - games["away_score"]).sign() + 1) / 2).to_numpy(),
        k=settings.k,
        advantage=settings.home_advantage * (~games["neutral"]).to_numpy(),
        keep_a=keep[0::2],
        keep_b=keep[1::2],
        initial=settings.initial,
    )
    return games.with_columns(home_elo=run.before_a, away_elo=run.before_b, p_home=run.expected)
