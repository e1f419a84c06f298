"""Passers, rushers and receivers, season by season."""

import polars as pl

from cfb_assets.plays.cleaning.names import ROLES
from cfb_assets.plays.efficiency import SUCCESS

c = pl.col
PLAYER_COLUMNS = (
    *("game_id", "game_row_number", "season", "offense_id", *ROLES),
    *("down", "distance", "yards_gained", "kept_ball", "score"),
)


def player_seasons(valued: pl.DataFrame, games: pl.DataFrame) -> pl.DataFrame:
    """Each player's totals in each role. A pass counts in full for its passer and again for its receiver."""
    teams = pl.concat(games.select("season", team_id=f"{side}_id", team=f"{side}_team") for side in ("home", "away"))
    facts = valued.drop_nulls("epa").select(
        *("season", *ROLES, "epa", "wpa"),
        team_id="offense_id",
        yards=c("yards_gained") * (c("kept_ball") | (c("score") == 7) | (c("down") == 4)) * (c("score") >= 0),
        touchdowns=c("score") == 7,
        success=SUCCESS,
    )
    squad = ("season", "team_id")
    named = facts.unpivot(ROLES, index=facts.drop(ROLES).columns, variable_name="role", value_name="spelling")
    named = named.drop_nulls("spelling")
    return (
        named.join(_one_name_each(named.group_by(*squad, "spelling").len()), on=[*squad, "spelling"])
        .group_by(*squad, "role", "player")
        .agg(
            c("yards", "touchdowns").sum(),
            c("epa", "wpa").cast(float).sum().round(4),
            c("success").mean(),
            plays=pl.len(),
        )
        .with_columns(epa_per_play=c("epa") / c("plays"))
        .join(teams.unique(squad, keep="last"), on=squad)
        .sort(*squad, "role", "player")
    )


def _one_name_each(spellings: pl.DataFrame) -> pl.DataFrame:
    """ "J.Smith" is Joe Smith if no other Smith on the team starts with a J. His commonest spelling is kept."""
    name = c("spelling").str.replace(r",? (Jr|Sr|II|III|IV)\.?$", "")
    initial_only = name.str.contains(r"^\p{Lu}\. ?\p{Lu}[^.]")
    squad = ("season", "team_id")

    def letters(text: pl.Expr) -> pl.Expr:
        return text.str.to_lowercase().str.replace_all(r"\W", "")

    in_full = c("whole").filter(~c("initial_only"))
    only_match = pl.when(c("initial_only") & (in_full.n_unique() == 1)).then(in_full.first()).over(*squad, "short")
    return (
        spellings.with_columns(
            initial_only=initial_only,
            whole=letters(name),
            short=letters(pl.when(initial_only).then(name).otherwise(name.str.replace(r"^(.)\S* ", "$1"))),
        )
        .sort("initial_only", -c("len").cast(pl.Int64), "spelling")
        .with_columns(whole=pl.coalesce(only_match, "whole"))
        .select(*squad, "spelling", player=c("spelling").first().over(*squad, "whole"))
    )
