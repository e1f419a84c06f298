"""An invented league of two conferences, in the feed's layout, stopped in its third season."""

from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path
from random import Random
from typing import Any

import polars as pl

from cfb_assets.plays.simulator import COLUMNS, Game, Team
from shared.data.sides import by_side

c = pl.col
TODAY = date(2025, 10, 27)
SEASONS = (2023, 2024, 2025)
CONFERENCES = {
    "Prairie": "Alder Falls, Bramble State, Cinder Tech, Dunmarsh, Elk Hollow, Fernley A&M, Granite Bluff, Harrow",
    "Tidewater": "Ironbay, Juniper Coast, Kestrel Point, Larkspur State, Marlin Tech, North Quill, Osprey, Pinemoor",
}
WEEKS = 12
REAL_GAMES, REAL_GAMES_WITH_PLAYS, COPIES = 19_300, 3_300, 8
POINTS_A_YARD = 11
"""The margin that goes with an edge of a yard a play."""


def simulate(seed: int = 0, weeks: int = WEEKS) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The schedule and the plays up to TODAY. Columns named `true_` hold what the feed would not tell."""
    rng = Random(seed)
    names = [(name, conference) for conference, members in CONFERENCES.items() for name in members.split(", ")]
    teams = [Team(9001 + n, *names[n], rng.gauss(0, 0.7), rng.gauss(0, 0.7)) for n in range(len(names))]
    schedule: list[dict[str, Any]] = []
    plays: list[tuple] = []
    for season in SEASONS:
        teams = [
            replace(team, offense=rng.gauss(0.8 * team.offense, 0.4), defense=rng.gauss(0.8 * team.defense, 0.4))
            for team in teams
        ]
        rng.shuffle(teams)
        opening = date(season, 8, 29) + timedelta((5 - date(season, 8, 29).weekday()) % 7)
        for week in range(weeks):
            circle = [teams[0], *teams[1 + week :], *teams[1 : 1 + week]]
            for slot in range(len(teams) // 2):
                home, away = rng.sample([circle[slot], circle[-1 - slot]], 2)
                game, day = Game(home, away, rng), opening + timedelta(weeks=week)
                if day < TODAY:
                    game.play()
                game_id = season * 1000 + len(schedule)
                plays += [(game_id, *row) for row in game.rows]
                schedule.append({"game_id": game_id, "season": season, "week": week + 1, **_listing(game, day)})
    return pl.DataFrame(schedule), pl.DataFrame(plays, ["game_id", *COLUMNS], orient="row")


def write(folder: Path, weeks: int = WEEKS) -> None:
    _save(folder, *simulate(weeks=weeks))


def write_history(folder: Path, scale: float) -> None:
    """About `scale` times the real games and plays, for timing."""
    games, copies = int(scale * REAL_GAMES), max(COPIES, round(scale))  # no date before 1800 is read
    years = range(SEASONS[-1] - 1 - games // (copies * WEEKS * 8), SEASONS[-1])
    _save(folder, *copied_league(years, copies, games, int(scale * REAL_GAMES_WITH_PLAYS)))


def copied_league(
    years: range, copies: int, most_games: int | None = None, with_plays: int | None = None
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The schedule and plays of copies of the league, year after year. The latest games are those `with_plays`."""
    schedule, plays = simulate()
    each = pl.DataFrame({"year": years}).join(pl.DataFrame({"copy": range(copies)}), how="cross")

    def renamed(*columns: str) -> pl.Expr:
        return c(columns) + " " + c("copy").cast(pl.String)

    games = (
        schedule.join(each.with_columns(season=SEASONS[0] + c("year") % 2), on="season")
        .with_columns(
            renamed("home_team", "away_team", "home_conference", "away_conference"),
            c("home_id", "away_id") + 100 * c("copy"),
            season="year",
            start_date=c("year").cast(pl.String) + c("start_date").str.slice(4),
        )
        .sort("start_date", "copy", "game_id")
        .slice(0, most_games)
        .rename({"game_id": "original"})
        .with_row_index("game_id")
    )
    latest = games.tail(games.height if with_plays is None else with_plays).select("game_id", "original", "copy")
    plays = latest.join(plays.rename({"game_id": "original"}), on="original", maintain_order="left_right")
    return games, plays.with_columns(renamed("offense_play", "defense_play"))


def _save(folder: Path, schedule: pl.DataFrame, plays: pl.DataFrame) -> None:
    noise = Random(1)
    spreads = [round(2 * noise.gauss(-margin, 2)) / 2 for margin in schedule["true_margin"]]
    folder.mkdir(parents=True, exist_ok=True)
    schedule.select("game_id", home_team_spread=pl.Series(spreads)).write_parquet(folder / "betting.parquet")
    tables = {"cfb_schedules": schedule, "play_by_play": plays, **_rosters(schedule, noise)}
    for name, table in tables.items():
        table.select(pl.exclude("^true_.*$")).write_parquet(folder / f"{name}.parquet")


def _rosters(schedule: pl.DataFrame, noise: Random) -> dict[str, pl.DataFrame]:
    """Both figures are blurred views of how good each team really is."""
    edge = pl.when("is_home").then("true_margin").otherwise(-c("true_margin"))
    teams = by_side(schedule).group_by("season", team_id="id").agg(true_edge=edge.mean()).sort("season", "team_id")
    talent, returning = (pl.Series([noise.gauss(edge, 15) for edge in teams["true_edge"]]) for _ in range(2))
    return {
        "cfb_team_talent": teams.with_columns(talent_composite=(180 + 2 * talent).round(1)),
        "cfb_returning_production": teams.with_columns(off_returning=(0.6 + returning / 100).clip(0, 1).round(3)),
    }


def _listing(game: Game, day: date) -> dict[str, Any]:
    edge = game.home.offense + game.home.defense - game.away.offense - game.away.defense
    row = {"season_type": "regular", "start_date": f"{day}T19:30:00.000Z", "completed": bool(game.rows)}
    row |= {"neutral_site": False, "true_margin": POINTS_A_YARD * (edge + 0.3)}
    for side, team, points in zip(("home", "away"), (game.home, game.away), game.points, strict=True):
        facts = {"id": team.id, "team": team.name, "division": "fbs", "conference": team.conference}
        row |= {f"{side}_{name}": fact for name, fact in (facts | {"points": points if game.rows else None}).items()}
    return row
