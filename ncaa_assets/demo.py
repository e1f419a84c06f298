"""Two simulated leagues of invented colleges, in ESPN's layout, stopped on the morning after Selection Sunday."""

from datetime import date, timedelta
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import polars as pl

from ncaa_assets import MEN, WOMEN
from ncaa_assets.brackets.tournament import FIRST_DAYS, SEED_ORDER
from ncaa_assets.seasons import selection_sunday, sunday_of
from ncaa_assets.sources import espn

TODAY = date(2026, 3, 16)
SEASONS = range(2023, 2027)
STEMS = ("Alder", "Bram", "Cinder", "Dun", "Elder", "Fallow", "Gorse", "Harrow", "Iron", "Larch", "Marl", "Quill")
ENDINGS = ("wick", "mere State", "holt", "combe Tech", "stow", " Reach", "garth A&M", "by College")
COLLEGES = [stem + ending for ending, stem in product(ENDINGS, STEMS)]
CONFERENCES = ("Fenland", "High Moor", "Saltmarsh", "Tri-River", "Far Shore", "Old Forest", "Downs", "Uplands")
REGIONS = ("East", "West", "South", "Midwest")
PLAY_IN_SEEDS = {MEN: (16, 12, 11), WOMEN: (16,)}
"""In every region: 76 teams for the men, and 68 for the women."""
TALENT = {MEN: 8.5, WOMEN: 10.0}
REAL_SEASONS, COPIES = 29, 4
"""Seasons of four copies of each league hold about as many games as Kaggle's files."""
HOME_COURT, GAMES, CONFERENCE_GAMES = 3.0, 28, 16
Entrant = tuple[int, int]
"""A team and its seed."""


class League:
    """`strength` is the truth that ratings estimate: points better than the average team."""

    def __init__(self, name: str, seed: int = 0) -> None:
        self.name, self.rng = name, np.random.default_rng([seed, name == WOMEN])
        self.conference = np.random.default_rng(seed).permutation(len(COLLEGES)) % len(CONFERENCES)
        self.groups = tuple(self.conference.tolist())
        tradition = self.rng.normal(size=len(CONFERENCES))[self.conference] + self.rng.normal(size=len(COLLEGES))
        self.schedule: list[dict[str, object]] = []
        self.boxes: list[dict[str, object]] = []
        self.field: list[dict[str, object]] = []
        for self.season in SEASONS:
            self.strength = TALENT[name] * 0.7 * (tradition + 0.6 * self.rng.normal(size=len(COLLEGES)))
            self.sunday = sunday_of(self.season)
            self._regular_season()
            self._tournament()

    def _regular_season(self) -> None:
        for left in reversed(range(GAMES)):
            order = self.rng.permutation(len(COLLEGES))
            if left < CONFERENCE_GAMES:
                order = order[np.argsort(self.conference[order], kind="stable")]
            for home, away in order.reshape(-1, 2).tolist():
                day = self.sunday - timedelta(days=4 * left + int(self.rng.integers(4)))
                self._game(day, (home, 99), (away, 99), neutral=False)

    def _tournament(self) -> None:
        ranked = iter(np.argsort(-self.strength + self.rng.normal(0, 2, len(COLLEGES))).tolist())
        lines = {
            (region, seed): [(next(ranked), seed) for _ in range(1 + (seed in PLAY_IN_SEEDS[self.name]))]
            for seed in range(1, 17)
            for region in REGIONS[:: 1 if seed % 2 else -1]
        }
        for (region, seed), entrants in lines.items():
            where = {"league": self.name, "season": self.season, "region": region, "seed": seed}
            meets = REGIONS[REGIONS.index(region) ^ 1]
            self.field += [where | {"team": COLLEGES[team], "meets": meets} for team, _ in entrants]
        alive = [self._knock_out(0, region, *lines[region, seed]) for region in REGIONS for seed in SEED_ORDER]
        for round_ in range(1, 7):
            pairs = list(zip(alive[::2], alive[1::2], strict=True))
            regions = [REGIONS[4 * place // len(pairs)] if round_ <= 4 else "" for place in range(len(pairs))]
            alive = [self._knock_out(round_, region, *pair) for region, pair in zip(regions, pairs, strict=True)]

    def _knock_out(self, round_: int, region: str, *sides: Entrant | None) -> Entrant | None:
        """The winner, or None while that is unknown, when the feed lists a placeholder."""
        if len(sides) == 1:
            return sides[0]
        home, away = sorted(sides, key=lambda side: side[1] if side else 99)
        hosted = self.name == WOMEN and round_ in (1, 2) and home is not None and home[1] <= 4
        day = self.sunday + timedelta(days=FIRST_DAYS[self.name][round_])
        winner = self._game(day, home, away, neutral=not hosted)
        headline = " - ".join(filter(None, ["Championship", region and f"{region} Region", f"Round {round_}"]))
        self.schedule[-1] |= {"tournament_id": espn.NCAA_TOURNAMENT, "notes_headline": headline}
        return winner

    def _game(self, day: date, home: Entrant | None, away: Entrant | None, neutral: bool) -> Entrant | None:
        game_id = f"{1 + (self.name == WOMEN)}{len(self.schedule):06}"
        row: dict[str, object] = {"game_id": game_id, "season": self.season, "date": f"{day}T23:00Z"}
        row |= {"neutral_site": neutral, "status_type_name": "STATUS_SCHEDULED", "home_score": 0, "away_score": 0}
        row |= _side("home", home, self.groups) | _side("away", away, self.groups)
        self.schedule.append(row)
        if day >= TODAY or not (home and away):
            return None
        edge = float(self.strength[home[0]] - self.strength[away[0]]) + HOME_COURT * (not neutral)
        points = [0, 0]
        while points[0] == points[1]:
            trips = int(self.rng.normal(68, 4))
            (points[0], home_box), (points[1], away_box) = self._box(trips, edge / 2), self._box(trips, -edge / 2)
        row |= {"status_type_name": "STATUS_FINAL", "home_score": points[0], "away_score": points[1]}
        for (team, _), box in ((home, home_box), (away, away_box)):
            self.boxes.append({"game_id": game_id, "team_id": team + 1} | dict(zip(espn.BOX_NAMES, box, strict=True)))
        return home if points[0] > points[1] else away

    def _box(self, trips: int, edge: float) -> tuple[int, list[int]]:
        """A team's points, and its box score in the order of ESPN's columns."""
        draw = self.rng.binomial
        turnovers, rebounds, free = draw(trips, 0.18 - 0.002 * edge), draw(33, 0.3 + 0.004 * edge), draw(36, 0.5)
        shots = trips - turnovers + rebounds - round(0.45 * free)
        long = draw(shots, 0.37)
        twos, threes, made = draw(shots - long, 0.5 + 0.007 * edge), draw(long, 0.34 + 0.004 * edge), draw(free, 0.71)
        shooting = [twos + threes, shots, threes, long, made, free]
        hustle = [rebounds, draw(33, 0.7), draw(twos + threes, 0.53), turnovers, *map(self.rng.poisson, (6, 3, 17))]
        return 2 * twos + 3 * threes + made, shooting + hustle


@cache
def _side(side: str, entrant: Entrant | None, groups: tuple[int, ...]) -> dict[str, object]:
    if not entrant:
        return {f"{side}_id": -1 if side == "home" else -2, f"{side}_location": "TBD"}
    team, group = entrant[0], groups[entrant[0]]
    own = {"id": team + 1, "location": COLLEGES[team], "current_rank": entrant[1], "conference_id": group}
    return {f"{side}_{name}": own[name] for name in own} | {"groups_id": group, "groups_short_name": CONFERENCES[group]}


def write(folder: Path) -> None:
    """The feed cannot say which regions meet, so the fields are also written as a user would type them."""
    field = []
    for name, prefix in ((MEN, "mbb"), (WOMEN, "wbb")):
        league = League(name)
        pl.DataFrame(league.schedule, infer_schema_length=None).write_parquet(folder / f"{prefix}_schedule.parquet")
        pl.DataFrame(league.boxes).write_parquet(folder / f"{prefix}_team_box.parquet")
        field += league.field
    pl.DataFrame(field).write_csv(folder / "fields.csv")


def write_history(folder: Path, scale: float) -> None:
    """About `scale` times the real data, for benchmarks: the finished seasons again and again, under new ids."""
    wider = max(1.0, scale / 6.5)  # no date before 1800 is read, so past a point the leagues grow instead
    seasons, each = max(2, round(REAL_SEASONS * scale / wider)), round(COPIES * wider)
    for name, prefix in ((MEN, "mbb"), (WOMEN, "wbb")):
        league = League(name)
        schedule, boxes = pl.DataFrame(league.schedule, infer_schema_length=None), pl.DataFrame(league.boxes)
        for season in range(SEASONS[-1] - seasons, SEASONS[-1]):
            model = SEASONS[season % (len(SEASONS) - 1)]
            shift = selection_sunday(pl.lit(season)) - selection_sunday(pl.lit(model))
            day = (pl.col("date").str.head(10).str.to_date() + shift).dt.to_string("%Y-%m-%dT23:00Z")
            games = schedule.filter(season=model).with_columns(season=season, date=day)
            own = boxes.join(games, on="game_id", how="semi")
            regular = games.filter(pl.col("tournament_id").is_null())
            for kind, first, others in (("schedule", games, regular), ("team_box", own, own)):
                copies = [_copy(others if copy else first, season, copy) for copy in range(each)]
                pl.concat(copies).write_parquet(folder / f"{prefix}_{kind}_{season}.parquet")


def _copy(rows: pl.DataFrame, season: int, copy: int) -> pl.DataFrame:
    return rows.with_columns(
        pl.col("^(home_|away_|team_|groups_)(conference_)?id$") + 100 * copy,
        pl.col("^.*_(location|short_name)$") + f" {copy + 1}",
        pl.col("game_id") + f"-{season}-{copy}",
    )
