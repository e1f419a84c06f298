"""One game from the warehouse: its swings, its advanced box score and its fourth downs. Also the season's leaders."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import duckdb
import polars as pl

from cfb_assets.plays.efficiency import SCRIMMAGE, SPECIAL_TEAMS, SUCCESS
from cfb_assets.plays.models.state import HALF, QUARTER
from shared.data.names import Names
from shared.errors import PressboxError
from shared.home import Home, parse_day

c = pl.col
BIGGEST = 5
OVERTIME_MINUTES = 5
"""The width of an overtime on the chart."""
EXPLOSIVE_RUN, EXPLOSIVE_PASS, SCORING_RANGE = 12, 16, 40


@dataclass(frozen=True)
class Recap:
    title: str
    file_stem: str
    home: str
    away: str
    plays: pl.DataFrame

    @cached_property
    def tables(self) -> dict[str, pl.DataFrame]:
        plays = self.biggest.select("quarter", "clock", "offense", "wpa", "epa", play="play_text")
        return {"plays": plays, "box-score": self.box_score, "fourth-downs": self.fourth_downs}

    @property
    def biggest(self) -> pl.DataFrame:
        """With a `note` on each, for the chart."""
        biggest = self.plays.sort(c("wpa").abs(), descending=True, maintain_order=True).head(BIGGEST)
        notes = [
            textwrap.shorten(f"{when}, {offense} {wpa:+.0%}: {text or ''}", 140, placeholder="...")
            for when, offense, wpa, text in biggest.select("when", "offense", "wpa", "play_text").rows()
        ]
        return biggest.with_columns(note=pl.Series(notes))

    @property
    def box_score(self) -> pl.DataFrame:
        """A row for each team, visitors first. It covers regulation, garbage time included."""
        passes, gain = c("kind") == "pass", c("yards_gained") * (c("kept_ball") | (c("score") == 7))
        converted = (c("score") == 7) | (gain >= c("distance"))
        threat = ((c("yards_to_goal") <= SCORING_RANGE) & (c("down") == 1) | (c("score") == 7)) & SCRIMMAGE
        kicks = c("epa").filter(SPECIAL_TEAMS).sum() + c("try_epa").filter(c("try_kind") == "kick").sum()
        plays = self.plays.filter(c("half") < 3).with_columns(threatened=threat.any().over("drive"))
        teams = plays.group_by("offense_is_home", team="offense").agg(
            plays=SCRIMMAGE.sum(),
            epa=c("epa").filter(SCRIMMAGE).mean(),
            rush_epa=c("epa").filter(c("kind") == "rush").mean(),
            pass_epa=c("epa").filter(passes).mean(),
            success=SUCCESS.filter(SCRIMMAGE).mean(),
            explosive=(gain >= pl.when(passes).then(EXPLOSIVE_PASS).otherwise(EXPLOSIVE_RUN)).filter(SCRIMMAGE).mean(),
            third_downs=converted.filter(SCRIMMAGE, c("down") == 3).mean(),
            turnovers=(SCRIMMAGE & ~c("kept_ball") & c("score").is_in([0, -7]) & _TAKEN_AWAY).sum(),
            start=100
            - c("yards_to_goal").filter(SCRIMMAGE).filter(c("drive").filter(SCRIMMAGE).is_first_distinct()).mean(),
            finishing=c("points").clip(0).filter("threatened").sum() / c("drive").filter("threatened").n_unique(),
            kicks_epa=kicks,
        )
        net_kicks = 2 * c("kicks_epa") - c("kicks_epa").sum()
        return (
            teams.sort("offense_is_home")
            .with_columns(c("finishing").fill_nan(None), kicks_epa=net_kicks)
            .drop("offense_is_home")
        )

    @property
    def fourth_downs(self) -> pl.DataFrame:
        """What each call was, what was best, and the chance of winning that it `cost`."""
        calls = {"rush": "go", "pass": "go", "field_goal": "kick", "punt": "punt"}
        chances = {choice: c(f"wp_{choice}") for choice in ("go", "kick", "punt")}
        most, call = pl.max_horizontal(chances.values()), c("kind").replace_strict(calls, default=None)
        return self.plays.filter(c("down") == 4, call.is_not_null()).select(
            *("quarter", "clock", "offense", "lead", "distance", "yards_to_goal"),
            **chances,
            call=call,
            best=pl.coalesce(pl.when(chance == most).then(pl.lit(choice)) for choice, chance in chances.items()),
            cost=most - pl.coalesce(pl.when(call == choice).then(chance) for choice, chance in chances.items()),
        )


_TAKEN_AWAY = c("play_text").str.contains("(?i)intercept|fumble") | (c("down") < 4)


def _find_game(home: Home, words: Sequence[str], day: date | None) -> str:
    """The id of the game that `words` name: an id, or one or two teams. Without a day it is their latest with plays."""
    if len(words) == 1 and query(home, "from cfb.games where game_id = ?", words[0]).height:
        return words[0]
    if len(words) == 1 and any(map(str.isdigit, words[0])):
        raise PressboxError(f"No game has the id {words[0]!r}. Name the teams instead, with a date.")
    if len(words) not in (1, 2):
        raise PressboxError("Name a game by its id, or by one or two teams and a date. Quote names of several words.")
    names = _team_names(home)
    ids = list(names.opponents(*words)) if len(words) == 2 else [names.find(words[0])]
    valued = "game_id in (select game_id from cfb.valued_games) as valued"
    games = query(home, f"select game_id, date, {valued} from cfb.games where list_has_all([home_id, away_id], ?)", ids)
    teams = " and ".join(names.shown[team] for team in ids)
    if games.is_empty():
        raise PressboxError(f"The schedules have no game between {teams}.")
    if day is None:
        return games.sort("valued", "date")["game_id"][-1]
    # A night game is a day later in UTC.
    games = games.with_columns(days=(c("date") - day).dt.total_days().abs()).sort("days", "date")
    if games["days"][0] > 1:
        raise PressboxError(f"No game of {teams} was on {day}. Nearest: {', '.join(map(str, games['date'][:3]))}.")
    return games["game_id"][0]


def recap(home: Home, words: Sequence[str], day: date | None) -> Recap:
    """The last of several `words` may be the day."""
    if len(words) > 1 and words[-1][:1].isdigit():
        words, day = words[:-1], parse_day(words[-1])
    game_id = _find_game(home, words, day)
    game, plays = query(home, "from cfb.games where game_id = ?", game_id).row(0, named=True), _plays(home, game_id)
    return recap_of(game, plays, home.simulated)


def recap_of(game: dict, plays: pl.DataFrame, simulated: bool) -> Recap:
    """From a row of `cfb.games`, and its valued plays in order."""

    def for_home(name: str) -> pl.Expr:
        return pl.when("offense_is_home").then(name).otherwise(1 - c(name))

    left, overtime = c("seconds") - QUARTER * (c("period") % 2), c("half") == 3
    in_period = pl.int_range(pl.len()).over("period") / pl.len().over("period")
    in_regulation = (HALF * c("half").cast(pl.Int32) - c("seconds")) / 60
    in_overtime = 60 + OVERTIME_MINUTES * (c("period") - 5 + in_period)
    elapsed = pl.when(overtime).then(in_overtime).otherwise(in_regulation).cum_max()
    plays = plays.with_columns(
        minute=elapsed.shift(-1).fill_null(60 + OVERTIME_MINUTES * (c("period") - 4).clip(0)),
        home_wp=for_home("wp"),
        home_wp_after=for_home("wp_after"),
        quarter="period",
        clock=pl.when(~overtime).then(pl.format("{}:{}", left // 60, (left % 60).cast(pl.String).str.zfill(2))),
        offense=pl.when("offense_is_home").then(pl.lit(game["home_team"])).otherwise(pl.lit(game["away_team"])),
    ).with_columns(when=pl.coalesce(pl.format("Q{} {}", "period", "clock"), pl.format("OT{}", c("period") - 4)))
    title = "{away_team} {away_score}, {home_team} {home_score}".format(**game)
    title += " in overtime" * (plays["half"][-1] == 3 or plays["lead"][-1] + plays["points"][-1] == 0)
    title += f", {game['date']}" + " (simulated)" * simulated
    return Recap(title, re.sub(r"\W", "_", game["game_id"]), game["home_team"], game["away_team"], plays)


def leaders(
    home: Home, role: str, season: int | None, team: str | None, by: str, fewest_plays: int | None
) -> pl.DataFrame:
    """A season's players in one role, best first. By default each needs a quarter of the busiest one's plays."""
    players = query(home, "from cfb.players where role = ?", role)
    if players.is_empty():
        raise PressboxError(f"The last run found no plays that name a {role}.")
    seasons = players["season"].unique().sort()
    if season is not None and season not in seasons:
        raise PressboxError(f"The last run valued no plays of {season}. It has: {', '.join(map(str, seasons))}.")
    players = players.filter(season=seasons[-1] if season is None else season)
    if team:
        players = players.filter(team_id=_team_names(home).find(team))
    return (
        players.filter(c("plays") >= (c("plays").max() / 4 if fewest_plays is None else fewest_plays))
        .sort(by, "plays", descending=True, maintain_order=True)
        .select("season", "player", "team", "plays", "yards", "touchdowns", "epa", "epa_per_play", "success", "wpa")
        .with_row_index("rank", offset=1)
    )


def _team_names(home: Home) -> Names:
    return Names(
        query(home, "select id, name from cfb.rankings union all select id, spelling from cfb.spellings").rows()
    )


def _plays(home: Home, game_id: str) -> pl.DataFrame:
    left_out = query(home, "select reason from cfb.set_aside where item = 'the plays of game ' || ?", game_id)
    if left_out.height:
        raise PressboxError(f"Game {game_id} is set aside: {left_out['reason'][0]}.")
    joined = "from cfb.plays join cfb.epa using (league, game_id, game_row_number)"
    plays = query(home, f"{joined} where game_id = ? order by period, game_row_number", game_id)
    if plays.is_empty():
        raise PressboxError(
            f"The last run valued no plays of game {game_id}: it has none, or came after that run's date."
        )
    if "wp_go" not in plays:
        raise PressboxError("An earlier version valued these plays. Publish again with `pressbox run cfb`.")
    return plays


def query(home: Home, sql: str, *parameters: object) -> pl.DataFrame:
    try:
        with duckdb.connect(home.warehouse, read_only=True) as db:
            return db.sql(sql, params=parameters).pl()
    except duckdb.Error as error:
        raise PressboxError(
            f"Cannot read plays from {home.warehouse}. Run `pressbox run cfb` first. {error}"
        ) from error
