"""The champion's view from one day: team ratings, player values, and a forecast of every known game to come."""

from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
import polars as pl

from nba_assets.champion import Champion
from nba_assets.franchises import AT_ALTITUDE
from nba_assets.players.form import TRAITS
from nba_assets.players.roster import PlayerData, lineup_strength, on_court, roster
from nba_assets.schedule import CIRCUMSTANCES, circumstances, fixtures, home_minus_away
from shared.data.sides import PLAYED
from shared.ratings.kalman import State
from shared.ratings.normal import normal_cdf
from shared.ratings.ranking import weeks_before

c = pl.col
# A rating describes the side that a team can field in a few weeks, so that one night's rest does not move it.
RATING_GAMES_AHEAD, RATING_DAYS_AHEAD = 10, 14
HISTORY_WEEKS = 52
# Until a team plays or a roster is published, some of its players have left for all we know. Average ones stand in.
SUMMER_TURNOVER = 0.3


@dataclass(frozen=True)
class Doubt:
    """How wrong ratings turn out to be, in points. Chosen on forecasts from frozen dates in the seasons to 2019."""

    settled: float = 2.1
    opening: float = 2.2
    """Extra on opening night, fading by `games_to_settle`."""
    games_to_settle: float = 6.0
    attendance: float = 0.2
    """The spread of the share of games that a player turns out to play."""
    daily_variance: float = 0.1
    """Added to a game's margin variance for each day that it lies ahead."""


@dataclass(frozen=True)
class Outlook:
    teams: pl.DataFrame
    players: pl.DataFrame
    games: pl.DataFrame
    """The season's known games, with forecasts on those to come."""


def valued_roster(
    champion: Champion, data: PlayerData, games: pl.DataFrame, day: date, **options: tuple[int, ...]
) -> pl.DataFrame:
    """The roster, with each player's `value`: points a game over a newcomer, were both to play all 48 minutes."""
    weights = champion.states[day].effects
    players = roster(data, games, games["season"][-1], day, **options)
    value = pl.sum_horizontal(weights.get(trait, 0.0) * c(trait).cast(pl.Float64) for trait in TRAITS)
    average = (value * c("expected_minutes")).sum() / c("expected_minutes").sum()
    return players.with_columns(value=value + SUMMER_TURNOVER * (c("unseen") == 1) * (average - value))


def team_ratings(champion: Champion, players: pl.DataFrame, teams: pl.DataFrame, day: date) -> pl.DataFrame:
    """`rating` is the team's own `base` plus its line-up, against a league average of zero."""
    own = champion.states[day].ratings.select(team_id="id", base="rating")
    soon = teams.with_columns(date=day + timedelta(RATING_DAYS_AHEAD), ahead=RATING_GAMES_AHEAD)
    rated = teams.join(own, on="team_id", how="left", maintain_order="left").with_columns(
        c("base").fill_null(0.0), lineup=lineup_strength(players, soon)
    )
    return rated.with_columns(base=c("base") - (c("base") + c("lineup")).mean()).with_columns(
        rating=c("base") + c("lineup")
    )


def rating_variance(state: State, team_ids: pl.Series) -> float:
    """The filter's own doubt about a team's gap to the others."""
    places = np.flatnonzero(np.isin(state.ids, team_ids))
    covariance = state.covariance[np.ix_(places, places)]
    return float(covariance.diagonal().mean() - covariance.mean())


def history_days(games: pl.DataFrame, as_of: date) -> list[date]:
    """`as_of`, a week before it, and the same weekday back to the eve of the season."""
    opened = games.filter(c("season") == c("season").max())["date"][0]
    weeks = min(max(1, (as_of - opened).days // 7 + 1), HISTORY_WEEKS)
    return [day for day in weeks_before(as_of, weeks) if day > games["date"][0]]


def rating_history(champion: Champion, data: PlayerData, games: pl.DataFrame, teams: pl.DataFrame) -> pl.DataFrame:
    """The ratings as they stood on each of the champion's days."""
    return pl.concat(
        team_ratings(
            champion, valued_roster(champion, data, games, day, horizons=(RATING_GAMES_AHEAD,)), teams, day
        ).select(id="team_id", date=day, rating="rating")
        for day in sorted(champion.states)
    )


def outlook(
    champion: Champion, data: PlayerData, games: pl.DataFrame, teams: pl.DataFrame, day: date, doubt: Doubt
) -> Outlook:
    """`games` are those known on `day`, and `teams` those of the last season among them."""
    effects = champion.states[day].effects
    players = valued_roster(champion, data, games, day)
    teams = team_ratings(champion, players, teams, day)
    season = games.filter(c("season") == c("season").max())

    to_come = fixtures(season).join(teams.select("team_id", "base"), on="team_id", maintain_order="left")
    to_come = to_come.with_columns(strength=c("base") + lineup_strength(players, to_come))
    margin = (
        home_minus_away(season, to_come, ["strength"])["strength"]
        + effects["home_court"] * (~season["neutral"]).cast(pl.Float64)
        + circumstances(season).select(pl.sum_horizontal(effects[name] * c(name) for name in CIRCUMSTANCES)).to_series()
    )
    wait = (c("date") - c("date").filter(~PLAYED).min()).dt.total_days().clip(0).fill_null(0)
    usual = doubt.settled**2 + doubt.opening**2 * np.exp(
        -2 * season.filter(PLAYED).height / teams.height / doubt.games_to_settle
    )
    extra = max(0.0, rating_variance(champion.states[day], teams["team_id"]) - usual)  # with little history
    deviation = float(np.sqrt(champion.deviation**2 + 2 * extra))
    season = season.with_columns(
        home_margin=pl.when(~PLAYED).then(margin),
        deviation=(deviation**2 + doubt.daily_variance * wait).sqrt(),
    )
    season = season.with_columns(home_team_prob_win=normal_cdf(margin / season["deviation"]))

    left = season.filter(~PLAYED, stage="regular")
    playoffs_begin = left["date"][-1] + timedelta(7) if left.height else day
    in_playoffs = teams.with_columns(
        date=playoffs_begin + timedelta(7), ahead=max(3, 2 * left.height // teams.height), stage=pl.lit("playoffs")
    )
    court = on_court(players, teams.with_columns(date=day + timedelta(RATING_DAYS_AHEAD), ahead=RATING_GAMES_AHEAD))
    slot, row, share = (court[name].to_numpy() for name in ("slot", "row", "share"))
    value = players["value"].to_numpy()[row]
    average = (share * value).sum() / max(share.sum(), 1)
    at_stake = np.bincount(slot, (share * (value - average)) ** 2, teams.height)
    variance = usual + extra + doubt.attendance**2 * at_stake
    teams = teams.with_columns(
        uncertainty=np.sqrt(variance), playoff_rating=c("base") + lineup_strength(players, in_playoffs)
    )
    players = players.with_columns(
        projected_minutes=48 * np.bincount(row, share, players.height), above_average=c("value") - average
    )
    teams = teams.with_columns(
        home_advantage=effects["home_court"] + effects["altitude"] * c("team_id").is_in(AT_ALTITUDE),
        deviation=deviation,
        margin_sd=champion.margin_sd,
    )
    return Outlook(teams, players, season)
