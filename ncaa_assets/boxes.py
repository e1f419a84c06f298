"""Box-score columns, and games seen from each team's side."""

import polars as pl

from shared.data.sides import SIDES, by_side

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
    swapped = games.select(where.fill_null(False)).to_series()
    return games.with_columns(
        games[f"{other}_{stem}"].zip_with(swapped, games[f"{own}_{stem}"]).alias(f"{own}_{stem}")
        for stem in stems
        for own, other in (SIDES, SIDES[::-1])
    )


def by_team(games: pl.DataFrame) -> pl.DataFrame:
    """Two rows a game, in game order, with `id` as `team_id`.

    `venue` is 1 at home, -1 away and 0 on a neutral court; `row` is the game's place in `games`.
    """
    venue = pl.when("neutral").then(0).when("is_home").then(1).otherwise(-1)
    both = by_side(games.with_row_index("row")).with_columns(venue=venue)
    return both.rename({"id": "team_id"}).sort("row", maintain_order=True)
