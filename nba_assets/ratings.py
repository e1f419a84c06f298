"""The champion's view from one day: player and team ratings, and the conditions of each game to come."""

from collections.abc import Sequence
from datetime import date

import numpy as np
import polars as pl

from nba_assets.champion import Champion
from nba_assets.franchises import AT_ALTITUDE, teams
from nba_assets.players.minutes import contributions, on_court
from nba_assets.players.traits import ABILITIES, CONDITIONS
from nba_assets.pricing import forecast, soon
from nba_assets.schedule import CIRCUMSTANCES, last_season, side_by_side, sides, with_circumstances
from nba_assets.season.calendar import playoff_ratings, with_playoff_rating
from nba_assets.settings import OutlookSettings
from shared.data.sides import PLAYED
from shared.ratings.ranking import weeks_before

c = pl.col
HISTORY_WEEKS = 52


def history_days(games: pl.DataFrame, as_of: date) -> list[date]:
    """`as_of`, a week before it, and the same weekday back to the eve of the season."""
    weeks = min(max(1, (as_of - last_season(games)["date"][0]).days // 7 + 1), HISTORY_WEEKS)
    return [day for day in weeks_before(as_of, weeks) if day > games["date"][0]]


def weighed(
    rows: pl.DataFrame, traits: Sequence[str], *weights: dict[str, float], which: np.ndarray | int = 0
) -> np.ndarray:
    """The weighted sum of each row's traits, with `which` of the `weights`."""
    table = np.array([[one.get(trait, 0.0) for trait in traits] for one in weights])
    return sum(
        (table[:, place].take(which) * rows[trait].to_numpy() for place, trait in enumerate(traits)),
        np.zeros(len(rows)),
    )


def player_ratings(champion: Champion, squads: pl.DataFrame, settings: OutlookSettings) -> pl.DataFrame:
    """The players on each `day`. `value` is points a game over a newcomer, were both to play all 48 minutes."""
    days = sorted(champion.states)
    weights, day = [champion.states[day].effects for day in days], np.searchsorted(pl.Series(days), squads["day"])
    missing = squads.select(absent=-c("expected_minutes") / 48 * c("in_rotation"))
    value, tilt = weighed(squads, ABILITIES, *weights, which=day), weighed(squads, list(champion.tilt), champion.tilt)
    players = squads.with_columns(
        lasting=settings.lasting,
        playoff_stretch=settings.playoff_stretch,
        value=value,
        condition=weighed(squads, CONDITIONS, *weights, which=day),
        disruption=weighed(missing, ["absent"], *weights, which=day),
    )
    clubs = players.select("day", "team_id").unique(maintain_order=True)
    court = contributions(players, soon(clubs)).sort("row")
    tonight = on_court(players, clubs.with_columns(date="day", ahead=0)).sort("row")
    share = court["share"].to_numpy()
    above, tilt = (
        one - (np.bincount(day, one * share) / np.bincount(day, share).clip(1))[day] for one in (value, tilt)
    )
    return players.with_columns(
        above_average=above,
        offence=(above + tilt) / 2,
        defence=(above - tilt) / 2,
        uncertainty=c("impact_variance").sqrt(),
        chance_of_playing=tonight["chance"],
        projected_minutes=48 * share,
        available_minutes=court["chance"] * court["minutes"],
        over_cover=court["over_cover"],
    )


def strengths(champion: Champion, players: pl.DataFrame, season: pl.DataFrame, *days: date) -> pl.DataFrame:
    """Each team on each `day`. `rating` is its own `base` plus its line-up, against a league average of zero."""
    clubs = pl.DataFrame({"day": days}).join(teams(season), how="cross", maintain_order="left_right")
    own = {(day, id_): rating for day in days for id_, rating, _ in champion.states[day].ratings.rows()}
    base = np.reshape([own.get(key, 0.0) for key in clubs.select("day", "team_id").rows()], (len(days), -1))
    court = contributions(players, soon(clubs))
    # Until a team plays or its roster is published, some of its players have left for all we know.
    unseen = court["share"].to_numpy() / 5 * (players["unseen"].to_numpy()[court["row"]] == 1)
    lineup, unsure = (
        np.bincount(court["slot"], one, base.size).reshape(base.shape) for one in (court["points"], unseen)
    )
    base = base + champion.summer_turnover * unsure * (lineup.mean(axis=1, keepdims=True) - lineup)
    base -= (base + lineup).mean(axis=1, keepdims=True)
    return clubs.with_columns(base=base.ravel(), rating=(base + lineup).ravel())


def rating_history(champion: Champion, weekly: pl.DataFrame, games: pl.DataFrame) -> pl.DataFrame:
    """The ratings as they stood on each of the champion's days."""
    rated = strengths(champion, weekly, last_season(games), *sorted(champion.states))
    return rated.select("rating", id="team_id", date="day")


def outlook(
    champion: Champion, players: pl.DataFrame, games: pl.DataFrame, day: date, settings: OutlookSettings
) -> dict[str, pl.DataFrame]:
    """All that the simulator needs of the last season in `games`, by the names of the tables."""
    season = last_season(games)
    clubs = team_ratings(champion, players, season, day, settings)
    in_playoffs = playoff_ratings(clubs, players, season)
    return {
        "team_ratings": with_playoff_rating(clubs, in_playoffs),
        "season_games": season_games(champion, clubs, players, season, settings),
        "playoff_ratings": in_playoffs,
    }


def team_ratings(
    champion: Champion, players: pl.DataFrame, season: pl.DataFrame, day: date, settings: OutlookSettings
) -> pl.DataFrame:
    """The ratings of the season's teams, and how far off they may be."""
    state, clubs = champion.states[day], strengths(champion, players, season, day)
    games_each = 2 * season.filter(PLAYED).height / clubs.height
    scale = champion.margin_sd / settings.margin_sd  # as margins widen, so do the errors in ratings
    usual = scale**2 * (settings.settled**2 + settings.opening**2 * np.exp(-games_each / settings.games_to_settle))
    own = state.variance_against(clubs["team_id"].to_list())[np.isin(state.ids, clubs["team_id"])]
    extra = max(0.0, own.sum() / max(len(own), 1) - usual)  # with little history
    at_stake = players.group_by("team_id").agg(((c("projected_minutes") / 48 * c("above_average")) ** 2).sum())
    stake = c("team_id").replace_strict(dict(at_stake.rows()), default=0.0, return_dtype=pl.Float64)
    return clubs.with_columns(
        uncertainty=(usual + extra + settings.attendance**2 * stake).sqrt(),
        home_advantage=state.effects["home_court"] + state.effects["altitude"] * c("team_id").is_in(AT_ALTITUDE),
        deviation=np.sqrt(champion.deviation**2 + 2 * extra),
        margin_sd=champion.margin_sd,
    )


def season_games(
    champion: Champion, clubs: pl.DataFrame, players: pl.DataFrame, season: pl.DataFrame, settings: OutlookSettings
) -> pl.DataFrame:
    """The season's games, with forecasts of those to come. Played ones have no `home_edge`, and so none."""
    effects, each = champion.states[clubs["day"][0]].effects, with_circumstances(sides(season))
    each = each.with_columns(ahead=c("number") - c("games_played"), edge=weighed(each, CIRCUMSTANCES, effects))
    wait = (c("date") - c("date").filter(~PLAYED).min()).dt.total_days().clip(0).fill_null(0)
    schedule = side_by_side(season, each, ["ahead", "edge"]).with_columns(
        home_edge=pl.when(~PLAYED).then(effects["home_court"] * ~c("neutral") + c("home_edge") - c("away_edge")),
        deviation=(clubs["deviation"][0] ** 2 + settings.daily_variance * wait).sqrt(),
    )
    return forecast(clubs, players, schedule)
