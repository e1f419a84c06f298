"""A simulated league in ESPN's layout: invented teams and players, with injuries and trades, stopped mid-season."""

from dataclasses import dataclass
from datetime import date, timedelta
from itertools import product
from pathlib import Path

import numpy as np
import polars as pl

c = pl.col
TODAY = date(2025, 1, 13)
SEASONS = (2023, 2024, 2025)
REAL_SEASONS, REAL_BOX_SEASONS, CAREER_SEASONS = 25, 13, 6
TEAMS = [
    "Ashford Comets", "Bayside Herons", "Cedarport Foxes", "Dunmore Anvils", "Eastvale Lynx", "Fairhaven Mariners",
    "Glenrock Miners", "Highmoor Kestrels", "Ironbridge Forge", "Juniper Coyotes", "Kingsferry Pilots",
    "Larkspur Otters", "Millbrook Badgers", "Northgate Aurora", "Oakhollow Stags", "Pinecrest Owls",
    "Quarrytown Masons", "Redwater Cranes", "Stonefield Rams", "Thornbury Wasps", "Upton Voyagers",
    "Valemont Condors", "Westmere Tides", "Yarrow Bison", "Zephyr Gales", "Amberley Vipers", "Brightwell Sparks",
    "Coldharbor Orcas", "Deepdale Moose", "Elmstead Ravens",
]  # fmt: skip
SURNAMES = [
    start + end
    for start, end in product(
        "Al Bran Cor Dal Esk Fen Gar Hol Isk Jor Kel Lom Mar Nor Orm Pel Quin Ros Sal Tor".split(),  # noqa: SIM905
        "beck by combe dane field ford gate holm ley low mark mere mont rick stead thorn vale wick win worth".split(),  # noqa: SIM905
    )
]
ROTATION = np.array([35, 33, 31, 29, 26, 22, 19, 16, 13, 9, 5, 3])
SQUAD = len(ROTATION)
HOME_ADVANTAGE, GAME_NOISE = 2.5, 12.0
# Per 36 minutes: the usual rate, and how it varies with a player's size and his talent.
RATES = {
    "three_point_field_goals_made": (1.8, -0.45, 0.08),
    "twos_made": (4.3, 0.15, 0.09),
    "free_throws_made": (2.5, 0.05, 0.10),
    "threes_missed": (3.3, -0.45, 0.0),
    "twos_missed": (3.6, 0.0, 0.0),
    "free_throws_missed": (0.7, 0.3, 0.0),
    "offensive_rebounds": (1.5, 0.6, 0.03),
    "defensive_rebounds": (4.9, 0.3, 0.04),
    "assists": (3.8, -0.4, 0.09),
    "steals": (1.1, -0.15, 0.05),
    "blocks": (0.7, 0.6, 0.05),
    "turnovers": (2.0, -0.1, 0.0),
    "fouls": (2.9, 0.15, -0.03),
}


@dataclass(frozen=True)
class Simulated:
    schedule: pl.DataFrame
    player_box: pl.DataFrame
    injuries: pl.DataFrame
    talent: dict[str, float]
    """The truth about each player, in points per 48 minutes."""
    strength: dict[str, float]
    """The truth about each team at full health, at the end."""


def fixtures(season: int, rng: np.random.Generator) -> list[tuple[date, np.ndarray]]:
    """Eighty-two rounds, each a first day and fifteen (home, away) pairs."""
    order = rng.permutation(len(TEAMS))
    rounds = []
    for number in range(82):
        circle = np.concatenate([order[:1], np.roll(order[1:], number)])
        pairs = np.column_stack([circle[:15], circle[:14:-1]])
        rounds.append((date(season - 1, 10, 22) + timedelta(2 * number), pairs[:, :: (-1) ** number]))
    return rounds


def simulate(seed: int = 7) -> Simulated:
    rng = np.random.default_rng(seed)
    count = len(TEAMS) * SQUAD
    talent, size, out_for = rng.normal(0, 3.2, count), rng.normal(0, 1, count), np.zeros(count, dtype=int)
    squads = rng.permutation(count).reshape(-1, SQUAD)
    names = [f"{'ABCDEJKLMRST'[player % 12]}. {SURNAMES[player]}" for player in range(count)]
    games, boxes = [], []
    for season in SEASONS:
        talent = 0.95 * talent + rng.normal(0, 1.0, count)
        for number, (first_day, pairs) in enumerate(fixtures(season, rng)):
            days = np.datetime64(first_day) + rng.integers(0, 2, len(pairs))
            ids = season * 10_000 + number * 15 + np.arange(len(pairs))
            sides = {"home_id": pairs[:, 0] + 1, "away_id": pairs[:, 1] + 1}
            games.append({"game_id": ids, "season": np.full(len(ids), season), "game_date": days} | sides)
            if first_day >= TODAY:
                continue
            if number in (0, 50):  # the summer, and the trade deadline
                moved = rng.choice(count, 12 if number else 70, replace=False)
                squads.flat[moved] = squads.flat[rng.permutation(moved)]
                squads = np.take_along_axis(squads, np.argsort(-talent[squads], axis=1), axis=1)
            out_for = np.where(out_for > 0, out_for - 1, (rng.random(count) < 0.02) * rng.geometric(0.2, count))
            minutes = ROTATION * rng.uniform(0.85, 1.15, squads.shape) * (out_for[squads] == 0)
            minutes = (240 * minutes / minutes.sum(axis=1, keepdims=True)).round()[pairs]
            boxes.append(play_round(ids, pairs, squads[pairs], minutes, talent, size, rng))

    schedule, box = stacked(games), box_scores(stacked(boxes))
    box = box.join(
        schedule.filter(c("game_date") < TODAY).select("game_id", "game_date"), on="game_id", maintain_order="left"
    )
    hurt = np.flatnonzero(out_for > 1)
    injuries = pl.DataFrame(
        {
            "player": [names[player] for player in hurt],
            "status": "Out",
            "return_date": [TODAY + timedelta(2 * int(out_for[player])) for player in hurt],
            "reported": TODAY,
        }
    )
    return Simulated(
        with_scores(schedule, box),
        box.with_columns(athlete_display_name=c("athlete_id").replace_strict(dict(enumerate(names, 1)))),
        injuries,
        {str(player + 1): value for player, value in enumerate(talent.tolist())},
        {str(team + 1): value for team, value in enumerate((talent[squads] @ ROTATION / 48).tolist())},
    )


def play_round(
    ids: np.ndarray,
    pairs: np.ndarray,
    players: np.ndarray,
    minutes: np.ndarray,
    talent: np.ndarray,
    size: np.ndarray,
    rng: np.random.Generator,
) -> dict[str, np.ndarray]:
    """Counts, from arrays of games x sides x players. Extra baskets make them add up to the drawn margin."""
    strength = (talent[players] * minutes / 48).sum(axis=2)
    margin = (strength[:, 0] - strength[:, 1] + rng.normal(HOME_ADVANTAGE, GAME_NOISE, len(ids))).round().astype(int)
    margin[margin == 0] = 1
    counts = {
        name: rng.poisson(
            0.9 * usual * np.exp(by_size * size[players] + by_talent * (talent[players] - 1.5)) * minutes / 36
        )
        for name, (usual, by_size, by_talent) in RATES.items()
    }

    def points() -> np.ndarray:
        return 3 * counts["three_point_field_goals_made"] + 2 * counts["twos_made"] + counts["free_throws_made"]

    owed = (np.outer(margin + np.diff(points().sum(axis=2))[:, 0], [1, -1])).clip(0)
    shares = minutes / minutes.sum(axis=2, keepdims=True)
    counts["twos_made"] += rng.multinomial(owed // 2, shares)
    counts["free_throws_made"] += rng.multinomial(owed % 2, shares)
    on_court = np.outer(margin, [1, -1])[:, :, None] * minutes / 48 + rng.normal(0, 6, minutes.shape)
    columns = {
        "game_id": ids[:, None, None],
        "team_id": pairs[:, :, None] + 1,
        "athlete_id": players + 1,
        "minutes": minutes,
    }
    columns |= counts | {"points": points(), "plus_minus": on_court.round().astype(int)}
    return {name: np.broadcast_to(values, minutes.shape).ravel() for name, values in columns.items()}


def stacked(rounds: list[dict[str, np.ndarray]]) -> pl.DataFrame:
    return pl.DataFrame({name: np.concatenate([one[name] for one in rounds]) for name in rounds[0]})


def box_scores(counts: pl.DataFrame) -> pl.DataFrame:
    made = c("twos_made") + c("three_point_field_goals_made")
    return (
        counts.filter(c("minutes") > 0)
        .with_columns(
            c("plus_minus").cast(pl.String),
            field_goals_made=made,
            field_goals_attempted=made + c("twos_missed") + c("threes_missed"),
            three_point_field_goals_attempted=c("three_point_field_goals_made") + c("threes_missed"),
            free_throws_attempted=c("free_throws_made") + c("free_throws_missed"),
        )
        .drop("twos_made", "^.*_missed$")
    )


def with_scores(schedule: pl.DataFrame, box: pl.DataFrame) -> pl.DataFrame:
    """Games to come are 0-0, as they are upstream."""
    totals = box.group_by("game_id", "team_id").agg(c("points").sum())
    for side in ("home", "away"):
        scores = totals.rename({"team_id": f"{side}_id", "points": f"{side}_score"})
        schedule = schedule.join(scores, on=["game_id", f"{side}_id"], how="left").with_columns(
            c(f"{side}_score").fill_null(0),
            c(f"{side}_id").replace_strict(dict(enumerate(TEAMS, 1))).alias(f"{side}_display_name"),
        )
    return schedule.with_columns(season_type=2, neutral_site=False, status_type_completed=c("game_date") < TODAY).sort(
        "game_id"
    )


def write_files(folder: Path, schedule: pl.DataFrame, player_box: pl.DataFrame, suffix: str = "") -> None:
    schedule.write_parquet(folder / f"nba_schedule{suffix}.parquet")
    if player_box.is_empty():
        return
    side = pl.when(c("game_id").is_first_distinct()).then(pl.lit("home")).otherwise(pl.lit("away"))
    lines = player_box.drop("athlete_id", "athlete_display_name", "minutes", "plus_minus")
    team_box = (
        lines.group_by("game_id", "game_date", "team_id", maintain_order=True).sum().with_columns(team_home_away=side)
    )
    player_box.write_parquet(folder / f"player_box{suffix}.parquet")
    team_box.write_parquet(folder / f"team_box{suffix}.parquet")


def write(folder: Path) -> None:
    league = simulate()
    write_files(folder, league.schedule, league.player_box)
    league.injuries.write_csv(folder / "injuries.csv")


def write_history(folder: Path, scale: float) -> None:
    """About `scale` times the real data, for benchmarks: a season repeated year after year, then the unfinished one."""
    league, count = simulate(), max(2, round(REAL_SEASONS * scale))
    for number in range(count):
        season, source = SEASONS[-1] + 1 - count + number, SEASONS[-1 if number == count - 1 else 0]
        moved = [c("game_id") + 10_000 * (season - source), c("game_date").dt.offset_by(f"{season - source}y")]
        schedule = league.schedule.filter(season=source)
        box = league.player_box.join(schedule, on="game_id", how="semi").with_columns(
            *moved, c("athlete_id") + 1_000 * (number // CAREER_SEASONS)
        )
        boxed = count - number <= REAL_BOX_SEASONS * scale + 0.5
        write_files(folder, schedule.with_columns(*moved, season=season), box if boxed else box.clear(), f"_{season}")
