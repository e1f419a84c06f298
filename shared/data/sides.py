"""Team games, from each side's point of view."""

import polars as pl

SIDES = ("home", "away")
PLAYED = pl.col("home_score").is_not_null()


def by_side(games: pl.DataFrame) -> pl.DataFrame:
    """Two rows a game, the home sides first. Each pair `home_x` and `away_x` becomes one's own `x`, and `opp_x`."""
    paired = [name[5:] for name in games.columns if name.startswith("home_") and f"away_{name[5:]}" in games]
    return pl.concat(
        games.select(
            pl.exclude([f"{side}_{name}" for side in SIDES for name in paired]),
            **{name: f"{us}_{name}" for name in paired},
            **{f"opp_{name}": f"{them}_{name}" for name in paired},
            is_home=pl.lit(us == "home"),
        )
        for us, them in (SIDES, SIDES[::-1])
    )
