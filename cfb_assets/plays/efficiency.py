"""How well teams played, snap by snap, outside garbage time."""

import numpy as np
import polars as pl

from cfb_assets.plays.settings import EfficiencySettings, FormSettings
from shared.ratings.ridge import fit_ridge

c = pl.col
SCRIMMAGE = c("kind").is_in(["rush", "pass"])
SPECIAL_TEAMS = c("kind").is_in(["kickoff", "punt", "field_goal"])
COMPETITIVE = c("lead").abs() <= c("period").replace_strict(
    {1: 43, 2: 37, 3: 27, 4: 21}, default=-1, return_dtype=pl.Int64
)
SUCCESS = (c("score") == 7) | (
    c("kept_ball") & (10 * c("yards_gained") >= c("distance") * c("down").replace_strict({1: 5, 2: 7}, default=10))
).fill_null(False)
"""Half the distance on first down, 70% on second, and all of it on third or fourth."""

ADJUSTED = ("offense_epa", "defense_epa", "offense_success", "defense_success", "special_teams_epa")


def with_form(plays: pl.DataFrame, settings: FormSettings) -> pl.DataFrame:
    """Add `form`: the offence's edge in successes and yards on the game's earlier plays."""
    side = pl.when("offense_is_home").then(1).otherwise(-1)
    yards = c("yards_gained").clip(lower_bound=-10) * (c("kept_ball") | (c("score") == 7))
    above_usual = SUCCESS - settings.usual_success + (yards - settings.usual_yards) / settings.yards_a_success
    edges = plays.with_columns(form=(side * SCRIMMAGE * above_usual).fill_null(0))
    return edges.with_columns(form=side * c("form").cum_sum().shift(1, fill_value=0).over("game_id"))


def play_margins(valued: pl.DataFrame, settings: EfficiencySettings) -> pl.DataFrame:
    """The home team's edge in success rate and in EPA a play, which have less luck in them than the score.

    EPA is capped, since long returns and lost fumbles seldom repeat.
    """

    def edge(value: pl.Expr) -> pl.Expr:
        return value.filter("offense_is_home").mean() - value.filter(~c("offense_is_home")).mean()

    snaps = valued.filter(SCRIMMAGE, c("half") < 3).with_columns(snaps=pl.len().over("game_id"))
    capped = c("epa").clip(-settings.epa_cap, settings.epa_cap)
    games = snaps.filter(COMPETITIVE).group_by("game_id")
    edges = games.agg(c("snaps").first(), success_edge=edge(SUCCESS).round(6), epa_edge=edge(capped).round(6))
    return edges.drop_nulls("success_edge").sort("game_id")


def adjusted_efficiency(valued: pl.DataFrame, fbs: list[str], settings: EfficiencySettings) -> pl.DataFrame:
    """One season's ADJUSTED figures by `id`: what each team would do against an average FBS team on neutral ground."""
    plays, sides = valued.filter(COMPETITIVE), ("game_id", "offense_id", "defense_id", "venue")
    snaps = plays.filter(SCRIMMAGE).group_by(sides).agg(c("epa").mean(), success=SUCCESS.mean(), weight=pl.len())
    ids = pl.concat([snaps["offense_id"], snaps["defense_id"]]).unique().sort()
    is_fbs = ids.is_in(fbs).to_numpy()
    if not is_fbs.any():
        return pl.DataFrame(schema={"id": pl.String} | dict.fromkeys(ADJUSTED, pl.Float64))
    kicked_try = pl.when(c("try_kind") == "kick").then("try_epa").otherwise(0)
    kicks = (
        plays.filter(c("game_id").is_in(snaps["game_id"].implode()))
        .group_by(sides)
        .agg(epa=c("epa").filter(SPECIAL_TEAMS).sum() + kicked_try.sum(), weight=pl.lit(1))
    )
    columns = {"id": ids}
    for measure in ("epa", "success"):
        level, offense, defense = _adjust(snaps.sort(sides), measure, ids, is_fbs, settings.prior_plays)
        columns |= {f"offense_{measure}": level + offense, f"defense_{measure}": level + defense}
    _, with_ball, without_ball = _adjust(kicks.sort(sides), "epa", ids, is_fbs, settings.prior_games)
    return pl.DataFrame(columns | {"special_teams_epa": with_ball - without_ball})


def _adjust(
    rows: pl.DataFrame, measure: str, ids: pl.Series, is_fbs: np.ndarray, prior: float
) -> tuple[float, np.ndarray, np.ndarray]:
    """Ridge regression on offence, defence and venue. Teams outside the FBS shrink toward their own mean."""
    team = np.column_stack([np.eye(len(ids)), ~is_fbs])
    offense, defense = (team[ids.search_sorted(rows[side]).to_numpy()] for side in ("offense_id", "defense_id"))
    x = np.column_stack([offense, defense, rows["venue"], np.ones(len(rows))])
    ridge = np.tile([*[prior] * len(ids), prior / 100], 2)
    beta = fit_ridge(x, rows[measure], [*ridge, prior, 1e-9], weights=rows["weight"].to_numpy())
    attack, defend = (team @ half for half in np.split(beta[:-2], 2))
    usual_attack, usual_defend = attack[is_fbs].mean(), defend[is_fbs].mean()
    return beta[-1] + usual_attack + usual_defend, attack - usual_attack, defend - usual_defend
