"""The margin filter, which learns from scores and, wherever there are some, from plays."""

from datetime import date

import numpy as np
import polars as pl

from cfb_assets.models.state import USUAL_TOTAL
from cfb_assets.teams.schedule import ranked_teams, team_seasons
from shared.data.sides import by_side
from shared.ratings.kalman import Effect, FilterSettings, State, filter_margins
from shared.ratings.margin_model import HISTORY_WEEKS
from shared.ratings.ranking import weeks_before
from shared.ratings.team_elo import EloSettings

c = pl.col
ELO = EloSettings(k=80, home_advantage=60, carry_over=0.85)
FILTER = FilterSettings(
    margin_variance=120,
    surprise_cap=45,
    daily_variance=0.19,
    carry_over=0.63,
    long_memory=0.27,
    memory_decay=0.88,
    summer_variance=24,
    group_variance=0.7,
    initial_variance=180,
    newcomer_gap=-8,
)
HOME = Effect("at_home", mean=3, variance=1, season_variance=0.02)
TOTALS = FilterSettings(
    margin_variance=250, surprise_cap=45, daily_variance=0.05, carry_over=0.65, summer_variance=15, initial_variance=30
)
SCORING_LEVEL = Effect("always", mean=USUAL_TOTAL, variance=25, season_variance=1)
SOFT_CAP, WIN_BONUS = 76, 1.7
"""A rout counts for less than its margin, and a win for a little more."""
BOWL_NOISE, MISMATCH_NOISE = 1.8, 1.2


def rate(games: pl.DataFrame, as_of: date, settings: FilterSettings = FILTER) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Each game's pre-game features, and each team's two ratings week by week, relative to the FBS average.

    `games` are in order of date, and have `success_edge` and `epa_edge`, null where a game has no plays.
    """
    margin, total = c("home_score") - c("away_score"), c("home_score") + c("away_score")
    # A margin says a little less in a shoot-out than in a defensive game.
    pace = ((total + 10) / (USUAL_TOTAL + 10)) ** 0.2
    by_scores = _soften(margin / pace) + WIN_BONUS * margin.sign()
    by_snaps = pl.mean_horizontal(_in_points(c(edge), margin) for edge in ("success_edge", "epa_edge"))
    games = games.with_columns(
        margin=margin,
        total=total,
        always=1,
        between_fbs=c("home_fbs") & c("away_fbs"),
        at_home=~c("neutral"),
        by_scores=by_scores,
        # What plays say beyond the score. The filter is linear, so this can be rated apart and weighted later.
        by_plays=pl.when(margin.is_not_null()).then((_soften(by_snaps) - by_scores).fill_null(0)),
        noise=pl.when(c("home_fbs") != c("away_fbs"))
        .then(MISMATCH_NOISE)
        .when("postseason")
        .then(BOWL_NOISE)
        .otherwise(1.0),
    )
    # Teams outside the FBS are seen about once a year, so they are pooled. Independents have nothing in common.
    group = (
        pl.when(~c("fbs"))
        .then(pl.lit("FCS"))
        .when(c("conference").str.contains("Independent"))
        .then("id")
        .otherwise(c("conference").fill_null("FBS"))
    )
    teams = team_seasons(games).with_columns(group=group)
    weeks = [day for day in weeks_before(as_of, HISTORY_WEEKS) if day > games["date"][0]]
    filtered = filter_margins(
        games, settings, [HOME], target="by_scores", also=["by_plays"], groups=teams, noise="noise", states_on=weeks
    )
    fbs = ranked_teams(games)
    weekly = pl.concat(_centred(filtered.states[day], fbs, settings).with_columns(date=day) for day in weeks)
    totals = filter_margins(games, TOTALS, [SCORING_LEVEL], target="total", away_sign=1).games["expected"]
    features = filtered.games.rename({"expected": "score_margin", "expected_by_plays": "play_edge"})
    return _with_last_game(features.with_columns(expected_total=totals)), weekly


def _in_points(edge: pl.Expr, margin: pl.Expr) -> pl.Expr:
    """An edge as a margin, at the rate that held in the games up to its own day.

    It equals the real margin on average, so what it adds is no multiple of the score, and seasons with and without
    plays can share one weight on the score.
    """
    squares = pl.when(edge.is_not_null()).then(margin**2).fill_null(0).cum_sum()
    products = (margin * edge).fill_null(0).cum_sum()
    rate = pl.when(products > 0).then(squares / products).otherwise(float("nan"))
    return (edge * pl.when(c("date").is_last_distinct()).then(rate).backward_fill()).fill_nan(None)


def _with_last_game(games: pl.DataFrame) -> pl.DataFrame:
    """Add the home team's edge in days of rest, and in the rating of its last opponent. Both are 0 in an opener."""
    last = (
        by_side(games).select("game_id", "season", "date", "id", "is_home", faced="opp_rating").sort("date", "game_id")
    )
    last = last.with_columns(
        rest=c("date").diff().dt.total_days().over("id", "season").clip(4, 14),
        last_opponent=c("faced").shift(1).over("id", "season"),
    )
    pair = c("rest", "last_opponent")
    edges = last.group_by("game_id").agg(
        (pair.filter("is_home").first() - pair.filter(~c("is_home")).first()).fill_null(0)
    )
    return games.join(edges, on="game_id", maintain_order="left")


def _centred(state: State, fbs: list[str], settings: FilterSettings) -> pl.DataFrame:
    """`variance` is a team's half of the variance of a game's margin."""
    teams = len(state.ids)
    average = np.isin(state.ids, fbs) / max(np.isin(state.ids, fbs).sum(), 1)
    scores, plays = state.mean, state.also["by_plays"]
    return pl.DataFrame(
        {
            "id": state.ids,
            "by_scores": scores[:teams] - average @ scores[:teams],
            "by_plays": plays[:teams] - average @ plays[:teams],
            "variance": state.variance_against(fbs) + settings.margin_variance / 2,
        }
    ).with_columns(home_by_scores=scores[teams], home_by_plays=plays[teams])


def _soften(margin: pl.Expr) -> pl.Expr:
    return SOFT_CAP * (margin / SOFT_CAP).tanh()
