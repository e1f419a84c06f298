"""Each team's players on given days, with their chances of playing."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np
import polars as pl

from nba_assets.players.availability import ARRIVED, FORGOTTEN_AFTER, IN_ROTATION, chances_of_playing, with_cell
from nba_assets.players.injuries import IN_FORCE, identify, in_force
from nba_assets.players.minutes import HORIZONS
from shared.data.sides import PLAYED, by_side

c = pl.col
FULL_SQUAD = 10  # a roster file that lists fewer for a team adds to it, and drops nobody
LONG_ABSENCE = 5  # games that a player counts as having missed, once he is reported out with no return date


@dataclass(frozen=True)
class PlayerData:
    form: pl.DataFrame
    """In order of play."""
    attendance: pl.DataFrame
    injuries: pl.DataFrame
    rosters: pl.DataFrame

    @cached_property
    def everyone(self) -> pl.DataFrame:
        """Those whom a report may name, though on an earlier day they had yet to play."""
        return self.form.select("player_id", "player", "expected_minutes").unique("player_id", keep="last")


def full_rosters(rosters: pl.DataFrame) -> dict[str, date]:
    """By team, the day of its latest roster that is long enough to be whole."""
    full = rosters.filter(~c("typed")).filter(pl.len().over("team_id", "reported") >= FULL_SQUAD)
    return dict(full.group_by("team_id").agg(c("reported").max()).rows())


def with_listed_teams(players: pl.DataFrame, data: PlayerData, season: int, day: date) -> pl.DataFrame:
    """Apply each player's latest move or listing, unless he has played since. `listed_on` dates one that is news.

    A player whom his team's full roster leaves out has gone, and has no `team_id`.
    """
    this_season = pl.when("typed").then(c("reported") >= date(season - 2, 7, 1)).otherwise(c("season") == season)
    known = data.rosters.filter(c("reported") <= day, this_season)
    if known.is_empty() or players.is_empty():
        return players
    closed = full_rosters(known)
    latest = (
        identify(known, data.everyone)
        .sort("reported", "typed", "file", "row")
        .group_by("player_id")
        .agg(
            listed_for=c("team_id").last(),
            last_listed=c("reported").last(),
            listed_on=c("reported").filter(c("team_id").rle_id() == c("team_id").rle_id().max()).first(),
            # A trade may follow that day's game, but a roster is older than it.
            holds_through=c("reported").last() - pl.duration(days=(~c("typed").last()).cast(pl.Int32)),
        )
    )
    stands = (c("date") <= c("holds_through")).fill_null(False)
    team = pl.when(stands).then("listed_for").otherwise("team_id")
    left_off = team.replace_strict(closed, default=None, return_dtype=pl.Date) > pl.max_horizontal(
        "date", "last_listed"
    )
    news = stands & ((team != c("team_id")) | (c("last_season") < season))
    return (
        players.drop("listed_on")
        .join(latest, on="player_id", how="left", maintain_order="left")
        .with_columns(team_id=pl.when(~left_off.fill_null(False)).then(team), listed_on=pl.when(news).then("listed_on"))
        .select(players.columns)
    )


def last_appearances(form: pl.DataFrame, days: list[date]) -> pl.DataFrame:
    """For each `day`, each player's last appearance before it, and its `row` in `form`."""
    seen = form.select("player_id", "team_id", "date", last_season="season").with_row_index("row")
    start = seen["date"].search_sorted(days[0])
    seen = pl.concat([seen[:start].filter(c("player_id").is_last_distinct()), seen[start:]])
    until = c("date").shift(-1).over("player_id").fill_null(date.max)
    first, last = (np.searchsorted(pl.Series(days), day, "right") for day in seen.select("date", until=until))
    day, row = np.nonzero((first <= np.arange(len(days))[:, None]) & (np.arange(len(days))[:, None] < last))
    return seen[row].with_columns(day=pl.Series(days).gather(day), listed_on=pl.lit(None, pl.Date))


def with_absences(players: pl.DataFrame, form: pl.DataFrame) -> pl.DataFrame:
    """The games that each has `missed` since he last played or joined, and the biggest `arrival` meanwhile."""
    team_days = (
        form.select("team_id", "date", "coasting", arrival=ARRIVED * c("minutes_before").fill_null(0))
        .group_by("team_id", "date")
        .max()
        .sort("team_id", "date")
    )

    def place(rows: pl.DataFrame, day: pl.Expr) -> np.ndarray:
        team = c("team_id").cast(pl.Enum(sorted({*team_days["team_id"].unique(), *players["team_id"].unique()})))
        return rows.select(team.to_physical().cast(pl.Int64) * 2**32 + day.to_physical()).to_series().to_numpy()

    since = pl.max_horizontal("date", c("listed_on") - pl.duration(days=1))
    played = place(team_days, c("date"))
    first, last = played.searchsorted(place(players, since), "right"), played.searchsorted(place(players, c("day")))
    rested = np.append(0, team_days["coasting"].cum_sum())
    arrival = np.maximum.reduceat(np.append(team_days["arrival"], 0), np.column_stack([first, last]).ravel())[::2]
    return players.with_columns(
        missed=last - first, rested=rested[last] - rested[first], arrival=arrival * (last > first)
    )


def roster(data: PlayerData, games: pl.DataFrame, *days: date) -> pl.DataFrame:
    """On each `day`, every current player's latest form, his team, any injury, and his chance at each horizon."""
    season, latest = games["season"][-1], last_appearances(data.form, sorted(days))
    players, reports = latest, pl.DataFrame(schema=IN_FORCE | {"day": pl.Date})
    if data.rosters.height:
        players = pl.concat(with_listed_teams(latest.filter(day=day), data, season, day) for day in days)
    if data.injuries.height:
        reports = pl.concat(
            in_force(data.injuries, latest.filter(day=day), day, data.everyone).with_columns(day=day) for day in days
        )
    progress = (
        by_side(games.filter(season=season).select("date", "stage", "home_id", "away_id", played=PLAYED))
        .join(pl.DataFrame({"day": days}), how="cross")
        .group_by("day", team_id="id")
        .agg(
            number=(c("played") & (c("date") < c("day"))).sum(),
            regular_to_come=((c("date") >= c("day")) & (c("stage") == "regular")).any(),
        )
    )
    players = players.filter(
        c("team_id").is_not_null(), (c("last_season") >= season - 1) | c("listed_on").is_not_null()
    ).sort("day", "team_id", "player_id")
    players = (
        with_absences(players, data.form.filter(c("season") >= season - 1))
        .filter(c("missed") < FORGOTTEN_AFTER)
        .join(progress, on=["day", "team_id"], how="left", maintain_order="left")
        .join(reports, on=["day", "player_id"], how="left", maintain_order="left")
        .with_columns(
            c("number").fill_null(0),
            season=season,
            last_season=pl.when(c("listed_on").is_not_null()).then(season).otherwise("last_season"),
        )
    )
    form = data.form.drop(players.columns, strict=False)[players["row"]]
    players = players.hstack(form).with_columns(c("expected_minutes", "recent_minutes").cast(pl.Float64))
    by_cell = dict(zip(HORIZONS, chances_of_playing(data.attendance, season), strict=True))

    def chances(name: str, horizons: tuple[int, ...], **changes: pl.Expr | int) -> dict[str, np.ndarray]:
        cell = with_cell(players.with_columns(**changes))["cell"].to_numpy()
        return {name.format(ahead): by_cell[ahead][cell] for ahead in horizons}

    # Rest in the last week may go on for the next game, but is no sign of injury.
    unexplained, here = c("missed") - c("rested"), pl.when(c("number") > 0).then(season).otherwise("last_season")
    players = players.with_columns(
        **chances("chance_{}", HORIZONS[:1], missed=pl.when("regular_to_come").then("missed").otherwise(unexplained)),
        **chances("chance_{}", HORIZONS[1:], missed=unexplained),
        **chances("fit_chance_{}", HORIZONS, missed=0, arrival=0, last_season=here),
        **chances("most_chance", HORIZONS[2:3], missed=unexplained.clip(LONG_ABSENCE), last_season=here),
    )
    # A report explains an absence, so it no longer suggests that he has left or will stay out beyond his return.
    open_ended = (c("status") == "out") & c("return_date").is_null()
    return with_cell(players.drop("row")).with_columns(
        recovers=(c("status").is_not_null() & ~open_ended).fill_null(False),
        most_chance=pl.when(open_ended).then("most_chance").otherwise(1.0),
        in_rotation=IN_ROTATION,
    )
