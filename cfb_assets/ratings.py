"""The margin filter, which learns from scores and, wherever there are some, from plays."""

from collections.abc import Sequence
from datetime import date

import numpy as np
import polars as pl

from cfb_assets.preseason import TERMS, terms_on
from cfb_assets.settings import EvidenceSettings
from cfb_assets.tables.teams import DatedRatings
from cfb_assets.teams import INDEPENDENT, ranked_teams, team_seasons
from shared.data.sides import SIDES, by_side
from shared.ratings.kalman import Effect, FilterSettings, State, filter_margins
from shared.ratings.totals import Totals, TotalsSettings, rate_totals

c = pl.col


def with_evidence(games: pl.DataFrame, play_margins: pl.DataFrame, settings: EvidenceSettings) -> pl.DataFrame:
    """Add what the filter learns from each game: `by_scores`, `by_plays` and their `noise`."""

    def soften(margin: pl.Expr) -> pl.Expr:
        return settings.soft_cap * (margin / settings.soft_cap).tanh()

    margin, total = c("home_score") - c("away_score"), c("home_score") + c("away_score")
    # A margin says a little less in a shoot-out than in a defensive game.
    pace = ((total + settings.pace_offset) / (settings.usual_total + settings.pace_offset)) ** settings.pace_power
    by_scores = soften(margin / pace) + settings.win_bonus * margin.sign()
    by_snaps = pl.mean_horizontal(_in_points(c(edge), margin) for edge in ("success_edge", "epa_edge"))
    return games.join(play_margins, on="game_id", how="left", maintain_order="left").with_columns(
        margin=margin,
        between_fbs=c("home_fbs") & c("away_fbs"),
        at_home=~c("neutral"),
        named_host=c("neutral") & ~c("postseason") & ~c("title_game"),
        by_scores=by_scores,
        # What plays say beyond the score. The filter is linear, so this can be rated apart and weighted later.
        by_plays=pl.when(margin.is_not_null()).then((soften(by_snaps) - by_scores).fill_null(0)),
        noise=pl.when(c("home_fbs") != c("away_fbs"))
        .then(settings.mismatch_noise)
        .when("postseason")
        .then(settings.bowl_noise)
        .otherwise(1.0),
    )


def rate(
    games: pl.DataFrame,
    rosters: pl.DataFrame,
    adjustments: pl.DataFrame,
    days: Sequence[date],
    settings: FilterSettings,
    evidence: EvidenceSettings,
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Each game's pre-game features, and the parts of each team's rating on these days, against the FBS average.

    The filter is linear, so starting a team higher for its roster comes to the same as adding the part of that edge
    which the filter, fed the edge in place of the score, has not yet learned. So the champion can weigh it afterwards.
    """
    hosts, visitors = (terms_on(games.with_columns(id=f"{side}_id"), rosters, adjustments) for side in SIDES)
    games = games.hstack(hosts - visitors)
    home = Effect("at_home", evidence.home_advantage, evidence.home_variance, evidence.home_season_variance)
    # Teams outside the FBS are seen about once a year, so they are pooled. Independents have nothing in common.
    group = (
        pl.when(~c("fbs"))
        .then(pl.lit("FCS"))
        .when(c("conference").str.contains(INDEPENDENT))
        .then("id")
        .otherwise(c("conference").fill_null("FBS"))
    )
    teams = team_seasons(games).with_columns(group=group)
    days = [day for day in days if day > games["date"][0]]
    also = ["by_plays", *TERMS]
    filtered = filter_margins(
        games, settings, [home], target="by_scores", also=also, groups=teams, noise="noise", states_on=days
    )
    features = filtered.games.with_columns(
        *(c(term) - c(f"expected_{term}") for term in TERMS), score_margin="expected", play_edge="expected_by_plays"
    )
    if not days:
        return _with_last_game(features), DatedRatings.create_empty()
    fbs, seasons = ranked_teams(games), games["season"].cum_max()
    learned = pl.concat(
        _learned(filtered.states[day], fbs, settings).with_columns(
            date=day, season=seasons[min(games["date"].search_sorted(day), games.height - 1)]
        )
        for day in days
    )
    unlearned = learned.with_columns(terms_on(learned, rosters, adjustments) - learned.select(TERMS))
    parts = c("by_scores", *also)
    centred = parts - parts.filter(c("id").is_in(fbs)).mean().over("date").fill_null(0)
    return _with_last_game(features), unlearned.with_columns(centred)


def team_totals(features: pl.DataFrame, as_of: date | None, settings: TotalsSettings) -> Totals:
    """Where the last two seasons have no plays, old snap counts say nothing of today's pace."""
    measures = {"possessions": c("snaps")} if "snaps" in features else {}
    totals = rate_totals(features, as_of, settings, margin="score_margin", postseason="postseason", measures=measures)
    if measures and features.filter(c("season") >= c("season").max() - 1)["snaps"].is_null().all():
        scoring = totals.tables["scoring"].with_columns(possessions=pl.lit(None, pl.Float64))
        return totals._replace(tables=totals.tables | {"scoring": scoring})
    return totals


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


def _learned(state: State, fbs: list[str], settings: FilterSettings) -> pl.DataFrame:
    """`variance` is a team's half of the variance of a game's margin."""
    teams, uncertain = len(state.ids), state.variance_against(fbs)
    targets = {"by_scores": state.mean, **state.also}
    return pl.DataFrame({"id": state.ids} | {name: means[:teams] for name, means in targets.items()}).with_columns(
        variance=uncertain + settings.margin_variance / 2,
        rating_sd=np.sqrt(uncertain.clip(0)),
        home_by_scores=state.mean[teams],
        home_by_plays=state.also["by_plays"][teams],
    )
