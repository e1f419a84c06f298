"""Each player's form after every appearance, from that game and earlier ones alone."""

import numpy as np
import polars as pl

from nba_assets.schedule import LAST_SEASON_DISCOUNT, sides, trailing_sum
from shared.data.sides import PLAYED

c = pl.col
# Points of production credited for each entry in the box score. Only a starting point: the champion learns a
# weight for every entry as well.
PRODUCTION = {
    "points": 0.8,
    "field_goals_attempted": -0.65,
    "free_throws_attempted": -0.25,
    "threes_attempted": 0.1,
    "offensive_rebounds": 0.4,
    "defensive_rebounds": 0.3,
    "assists": 0.45,
    "steals": 1.2,
    "blocks": 0.6,
    "turnovers": -0.9,
    "fouls": -0.1,
}
BOX = list(PRODUCTION)
# Every trait is zero for a newcomer, so minutes that no known player fills are a newcomer's.
TRAITS = [*BOX, "production", "on_court", "on_off", "workload", "trust"]
# What he does in a typical recent game, by which the Elastic model finds his archetype.
STYLE = [f"style_{name}" for name in ("minutes", *BOX)]
NEWCOMER_MINUTES = 10.0
TEAM_MINUTES = 240.0
CLOSE_GAME = 14.0
COASTING_WEIGHT = 0.1


def appearances(player_box: pl.DataFrame, games: pl.DataFrame) -> pl.DataFrame:
    """Box-score rows in each player's order of play, with minutes rescaled to a game without overtime."""
    return (
        player_box.join(
            sides(games.filter(PLAYED)).select("game_id", "team_id", "margin", "day", "coasting"),
            on=["game_id", "team_id"],
        )
        .sort("player_id", "date", "game_id")
        .with_columns(regulation=c("minutes") * TEAM_MINUTES / c("minutes").sum().over("game_id", "team_id"))
    )


def above_league(box: pl.DataFrame) -> np.ndarray:
    """Each entry less what an average player of the day would do in those minutes, since pace and style drift."""
    league = box.group_by("date").agg(c(*BOX, "minutes").sum()).sort("date")
    league = league.select("date", c(BOX).ewm_mean(half_life=60) / c("minutes").ewm_mean(half_life=60))
    rates = box.select("date").join(league, on="date", how="left", maintain_order="left").select(BOX).to_numpy()
    return box.select(BOX).to_numpy() - rates * box["minutes"].to_numpy()[:, None]


def running_rate(
    box: pl.DataFrame,
    amounts: np.ndarray,
    exposure: np.ndarray,
    *,
    prior: float,
    game: float,
    summer: float,
    move: float = 1.0,
) -> np.ndarray:
    """Decayed `amounts` per unit of `exposure`, shrunk to zero by `prior` units.

    `game`, `summer` and `move` are the shares of the past kept after a game, an off-season and a change of team.
    """
    from nba_assets.players.decay import decayed_sums

    def unchanged(column: str) -> np.ndarray:
        return box.select(c(column).eq_missing(c(column).shift())).to_series().to_numpy()

    kept = (
        game
        * unchanged("player_id")
        * np.where(unchanged("season"), 1, summer)
        * np.where(unchanged("team_id"), 1, move)
    )
    sums = decayed_sums(np.ascontiguousarray(np.column_stack([amounts, exposure]), dtype=float), kept)
    rates = sums[:, :-1] / (sums[:, -1:] + prior)
    return rates[:, 0] if amounts.ndim == 1 else rates


def player_form(player_box: pl.DataFrame, games: pl.DataFrame) -> pl.DataFrame:
    """One row per appearance: the player's traits and expected minutes once it was over."""
    box = appearances(player_box, games)
    minutes, regulation, margin = (box[name].to_numpy() for name in ("minutes", "regulation", "margin"))
    surplus = above_league(box)
    team_share = margin * regulation / 48
    recorded = box["plus_minus"].is_not_null().to_numpy()
    plus_minus = np.where(recorded, box["plus_minus"].fill_null(0).to_numpy(), team_share)
    # Minutes in close games show whom the coach trusts; those in blowouts do not.
    in_earnest = np.where(box["coasting"], COASTING_WEIGHT, 1.0)
    closeness = in_earnest * np.exp(-((margin / CLOSE_GAME) ** 2))
    extra_minutes = regulation - NEWCOMER_MINUTES

    def per_36(amounts: np.ndarray, exposure: np.ndarray, prior: float, game: float, summer: float = 0.9) -> np.ndarray:
        return 36 * running_rate(box, amounts, exposure, prior=prior, game=game, summer=summer)

    workload = running_rate(box, extra_minutes * in_earnest, in_earnest, prior=0.3, game=0.8, summer=0.3, move=0.5)
    traits = np.column_stack(
        [
            per_36(surplus, minutes, 400, 0.985),
            per_36((surplus * list(PRODUCTION.values())).sum(axis=1), minutes, 500, 0.997, summer=0.8),
            per_36(plus_minus, minutes, 1200, 0.995),
            per_36(plus_minus - team_share, minutes * recorded, 1200, 0.995),
            workload / 3,
            running_rate(box, extra_minutes * closeness, closeness, prior=1, game=0.96, summer=0.7) / 3,
        ]
    )
    style = running_rate(
        box,
        box.select("minutes", *BOX).to_numpy(),
        np.ones(box.height),
        prior=0,
        game=0.95,
        summer=1 / LAST_SEASON_DISCOUNT,
    )
    return box.select(
        "player_id",
        "player",
        "team_id",
        "game_id",
        "season",
        "date",
        "coasting",
        expected_minutes=workload + NEWCOMER_MINUTES,
        left_early=~c("coasting") & (c("regulation") < 0.6 * (workload + NEWCOMER_MINUTES)),
        recent_minutes=trailing_sum(c("regulation"), "player_id") / trailing_sum(c("regulation") * 0 + 1, "player_id"),
    ).hstack(pl.DataFrame(np.hstack([traits, style]).astype(np.float32), schema=TRAITS + STYLE, orient="row"))
