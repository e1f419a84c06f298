"""The margin filter, which learns from scores and, wherever there are some, from plays."""

from datetime import date

import numpy as np
import polars as pl

from cfb_assets.teams.schedule import team_seasons
from shared.ratings.kalman import Effect, FilterSettings, State, filter_margins
from shared.ratings.margin_model import HISTORY_WEEKS
from shared.ratings.ranking import weeks_before
from shared.ratings.team_elo import EloSettings

c = pl.col
ELO = EloSettings(k=45, home_advantage=60, carry_over=0.85)
FILTER = FilterSettings(
    margin_variance=120,
    surprise_cap=45,
    daily_variance=0.19,
    carry_over=0.67,
    long_memory=0.27,
    memory_decay=0.85,
    summer_variance=24,
    group_variance=1.5,
    initial_variance=180,
    newcomer_gap=-8,
)
HOME = Effect("at_home", mean=3, variance=1, season_variance=0.02)
SOFT_CAP, WIN_BONUS = 76, 1.7
"""A rout counts for less than its margin, and a win for a little more."""
BOWL_NOISE, MISMATCH_NOISE = 1.8, 1.2


def rate(games: pl.DataFrame, as_of: date, settings: FilterSettings = FILTER) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Each game's pre-game features, and each team's two ratings week by week, relative to the FBS average.

    `games` are in order of date, and have `play_margin`, null where a game has no plays.
    """
    margin = c("home_score") - c("away_score")
    by_scores = _soften(margin) + WIN_BONUS * margin.sign()
    games = games.with_columns(
        margin=margin,
        between_fbs=c("home_fbs") & c("away_fbs"),
        at_home=~c("neutral"),
        by_scores=by_scores,
        # What plays say beyond the score. The filter is linear, so this can be rated apart and weighted later.
        by_plays=pl.when(margin.is_not_null()).then((_soften(c("play_margin")) - by_scores).fill_null(0)),
        noise=pl.when(c("home_fbs") != c("away_fbs"))
        .then(MISMATCH_NOISE)
        .when("postseason")
        .then(BOWL_NOISE)
        .otherwise(1.0),
    )
    # Teams outside the FBS are seen about once a year, so they are pooled as one conference.
    group = pl.when("fbs").then(c("conference").fill_null("FBS")).otherwise(pl.lit("FCS"))
    teams = team_seasons(games).with_columns(group=group)
    weeks = [day for day in weeks_before(as_of, HISTORY_WEEKS) if day > games["date"][0]]
    filtered = filter_margins(
        games, settings, [HOME], target="by_scores", also=["by_plays"], groups=teams, noise="noise", states_on=weeks
    )
    fbs = teams.filter("fbs", season=games["season"].max())["id"].to_list()
    weekly = pl.concat(_centred(filtered.states[day], fbs, settings).with_columns(date=day) for day in weeks)
    return filtered.games.rename({"expected": "score_margin", "expected_by_plays": "play_edge"}), weekly


def _centred(state: State, fbs: list[str], settings: FilterSettings) -> pl.DataFrame:
    """`variance` is a team's half of the variance of a game's margin."""
    teams = len(state.ids)
    average = np.isin(state.ids, fbs) / max(np.isin(state.ids, fbs).sum(), 1)
    scores, plays, covariance = state.mean, state.also["by_plays"], state.covariance[:teams, :teams]
    doubt = covariance.diagonal() - 2 * covariance @ average + average @ covariance @ average
    return pl.DataFrame(
        {
            "id": state.ids,
            "by_scores": scores[:teams] - average @ scores[:teams],
            "by_plays": plays[:teams] - average @ plays[:teams],
            "variance": doubt + settings.margin_variance / 2,
        }
    ).with_columns(home_by_scores=scores[teams], home_by_plays=plays[teams])


def _soften(margin: pl.Expr) -> pl.Expr:
    return SOFT_CAP * (margin / SOFT_CAP).tanh()
