"""What editions say about players: the leaderboard, who is assumed out, and when the rosters are in doubt."""

from collections.abc import Iterator
from datetime import date, timedelta

import polars as pl

from nba_assets.players.availability import ARRIVED, STARTER_MINUTES
from nba_assets.players.minutes import on_court
from nba_assets.players.roster import full_rosters
from nba_assets.schedule import last_season
from shared.data.health import Finding
from shared.data.sides import PLAYED, SIDES
from shared.ratings.ranking import WEEK

c = pl.col
FEWEST_MINUTES = 10
MISSED_MINUTES = 20
NEW_FOR = timedelta(days=14)
ADVICE = "A file of `player, team, date` can tell Pressbox of moves."


def ranked(weekly: pl.DataFrame, teams: pl.DataFrame) -> pl.DataFrame:
    """Each day's players by what they add to a game when they play, leaving out those who barely do or have gone."""
    current = (c("expected_minutes") >= FEWEST_MINUTES) & (c("unseen") == 0)
    return (
        weekly.filter(c("value") != 0, current | (c("projected_minutes") >= 3) | c("status").is_not_null())
        .join(teams.select("team_id", "team"), on="team_id")
        .with_columns(points_added=c("value") * c("expected_minutes") / 48, minutes_when_playing="expected_minutes")
        .sort("day", -c("points_added").round(6), "player_id")
        .with_columns(rank=pl.int_range(1, pl.len() + 1).over("day"))
    )


def leaderboard(history: pl.DataFrame) -> pl.DataFrame:
    before = history.filter(c("day") == c("day").max() - WEEK).select("player_id", previous_rank="rank")
    now = history.filter(c("day") == c("day").max()).join(before, on="player_id", how="left", maintain_order="left")
    return now.with_columns(movement=c("previous_rank") - c("rank"))


def with_absentees(games: pl.DataFrame, players: pl.DataFrame) -> pl.DataFrame:
    """Add `home_out` and `away_out`: regulars who are more likely to miss the game than not, best first.

    Without a report that is only said of a team's next game, and of a player who has played for it this season.
    """
    players = players.filter(c("expected_minutes") >= MISSED_MINUTES).sort("value", "player_id", descending=True)
    for side in SIDES:
        court = on_court(players, games.select("date", team_id=f"{side}_id", ahead=f"{side}_ahead"))
        court = court.hstack(players.select("player", "until", "unseen", "displaced")[court["row"]])
        reported = games["date"].gather(court["slot"]) < c("until")
        likely = (c("ahead") == 0) & (c("unseen") == 0) & ~c("displaced") & c("until").is_null()
        out = court.filter(c("chance") < 0.5, reported | likely).group_by("slot").agg(c("player").str.join(", "))
        names = pl.int_range(pl.len()).replace_strict(dict(out.rows()), default=None, return_dtype=pl.String)
        games = games.with_columns(names.alias(f"{side}_out"))
    return games


def roster_findings(
    squads: pl.DataFrame, form: pl.DataFrame, rosters: pl.DataFrame, games: pl.DataFrame, as_of: date
) -> Iterator[Finding]:
    """Where a move that no file tells of would change the ratings."""
    season = last_season(games)
    listed = full_rosters(rosters.filter(c("reported") <= as_of, season=season["season"][0]))
    if season.filter(PLAYED).is_empty():
        if squads.height and not listed:
            told = squads["listed_on"].count()
            but = f", but for {told} whose moves are listed" if told else ""
            yield "no rosters", False, f"There is no roster file, so players are on last season's teams{but}. {ADVICE}"
        return
    missing = squads.filter(
        c("status").is_null(), c("chance_0") < 0.5, c("expected_minutes") >= STARTER_MINUTES, unseen=0
    )
    newcomers = (
        form[form["date"].search_sorted(as_of - NEW_FOR) :]
        .filter(ARRIVED)
        .select("team_id", newcomer="player", size="minutes_before", joined="date")
    )
    pairs = missing.join(newcomers, on="team_id").filter(
        c("joined") > c("date"), c("size") >= 0.8 * c("expected_minutes")
    )
    pairs = pairs.filter(c("joined") > c("team_id").replace_strict(listed, default=date.min, return_dtype=pl.Date))
    pairs = pairs.sort(-c("expected_minutes"), "player_id", -c("size"), "newcomer").unique(
        "player_id", keep="first", maintain_order=True
    )
    if pairs.height:
        names = dict(season.select("home_id", "home_team").rows())
        cases = "; ".join(
            f"{player} ({names.get(team, team)}, since {newcomer} came)"
            for player, team, newcomer in pairs.select("player", "team_id", "newcomer").rows()
        )
        yield (
            "possible moves",
            False,
            f"These have not played, but still count for their teams in part: {cases}. {ADVICE}",
        )
