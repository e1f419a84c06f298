"""Box-score columns, and games seen from each team's side."""

import polars as pl

SIDES = ("home", "away")

STATS = {
    "fgm": "field goals made",
    "fga": "field goals attempted",
    "fg3m": "threes made",
    "fg3a": "threes attempted",
    "ftm": "free throws made",
    "fta": "free throws attempted",
    "orb": "offensive rebounds",
    "drb": "defensive rebounds",
    "ast": "assists",
    "tov": "turnovers",
    "stl": "steals",
    "blk": "blocks",
    "pf": "fouls",
}
BOX_COLUMNS = [f"{side}_{stat}" for side in SIDES for stat in STATS]


def possessions(prefix: str = "") -> pl.Expr:
    fga, orb, tov, fta = (pl.col(prefix + stat) for stat in ("fga", "orb", "tov", "fta"))
    return fga - orb + tov + 0.45 * fta


def swap_sides(games: pl.DataFrame, where: pl.Expr) -> pl.DataFrame:
    """Exchange every `home_` column with its `away_` one in some rows."""
    stems = [name.removeprefix("home_") for name in games.columns if name.startswith("home_")]
    return games.with_columns(
        pl.when(where).then(f"{other}_{stem}").otherwise(f"{own}_{stem}").alias(f"{own}_{stem}")
        for stem in stems
        for own, other in (SIDES, SIDES[::-1])
    )


def by_team(games: pl.DataFrame) -> pl.DataFrame:
    """Two rows a game, in game order: `home_x` and `away_x` become `x` and `opp_x`, and `id` is `team_id`.

    `venue` is 1 at home, -1 away and 0 on a neutral court; `row` is the game's place in `games`.
    """

    def seen_by(own: str, other: str, venue: int) -> pl.DataFrame:
        return games.with_row_index("row").select(
            pl.exclude("^(home|away)_.*$"),
            pl.col(f"^{own}_.*$").name.map(lambda name: name.removeprefix(f"{own}_")),
            pl.col(f"^{other}_.*$").name.map(lambda name: name.replace(other, "opp", 1)),
            side=pl.lit(own),
            venue=pl.when("neutral").then(0).otherwise(venue),
        )

    both = pl.concat([seen_by("home", "away", 1), seen_by("away", "home", -1)], how="diagonal")
    return both.rename({"id": "team_id"}).sort("row", maintain_order=True)
