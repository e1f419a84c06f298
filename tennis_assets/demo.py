"""Two simulated tours, written as Sackmann's match files and tennis-data.co.uk's odds, and stopped mid-season."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import product
from math import exp
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from tennis_assets.pricing import SURFACES

c = pl.col

TODAY = date(2026, 6, 15)
FIRST_SEASON, WEEKS = 2023, 43
REAL_MATCHES, ERAS = 584_000, 7
PLAYERS, DRAW = 72, 32
SLAM_WEEKS = {2: "hard", 19: "clay", 25: "grass", 33: "hard"}  # each takes the next week too
ROUNDS = ("R64", "R32", "R16", "QF", "SF", "F")
WORKBOOK_ROUNDS = {"QF": "Quarterfinals", "SF": "Semifinals", "F": "The Final"}
USUAL_SERVE = {"atp": 0.63, "wta": 0.56}

GIVEN_NAMES = {
    "atp": ("Arlo", "Bastian", "Corin", "Dario", "Emeric", "Falk", "Goran", "Ivo", "Joris", "Lazlo", "Matteo"),
    "wta": ("Alba", "Britt", "Calla", "Delia", "Elin", "Freya", "Greta", "Ines", "Juna", "Liv", "Mirela"),
}
STEMS = ("Ash", "Bram", "Cald", "Dun", "Elm", "Fen", "Gorse", "Haw", "Ives", "Kest", "Lark", "Moss")
ENDINGS = {
    "atp": ("ovar", "ini", "quist", "ero", "wick", "anu"),
    "wta": ("ova", "elli", "dottir", "ara", "mere", "ski"),
}
TOWNS = [f"{side} {stem}bay" for side in ("Port", "North", "South", "Little") for stem in STEMS]
COUNTRIES = ("ALD", "BRV", "CYR", "DOV", "ELS", "FJO")

Row = dict[str, Any]


@dataclass
class Tour:
    """Players whose true skill, in points won on serve and return, wanders from week to week."""

    league: str
    rng: np.random.Generator

    def __post_init__(self) -> None:
        given = GIVEN_NAMES[self.league]
        surnames = ["".join(parts) for parts in product(STEMS, ENDINGS[self.league])]
        self.names = [(given[number % len(given)], surname) for number, surname in enumerate(surnames)]
        self.skill = self.rng.normal(0, 0.022, PLAYERS)
        self.on_surface = {surface: self.rng.normal(0, 0.008, PLAYERS) for surface in SURFACES}
        self.first_age = self.rng.uniform(18, 31, PLAYERS).tolist()
        self.points = 600 * np.exp(30 * self.skill)

    def matches(self) -> Iterator[Row]:
        for year, week in product(range(FIRST_SEASON, TODAY.year + 1), range(WEEKS)):
            monday = date.fromisocalendar(year, week + 2, 1)
            slam = week in SLAM_WEEKS
            if week - 1 in SLAM_WEEKS or monday + timedelta(weeks=1 + slam) > TODAY:
                continue
            self.skill += self.rng.normal(0, 0.0012, PLAYERS)
            self.points *= 0.98
            self.ranks = (np.argsort(np.argsort(-self.points)) + 1).tolist()
            surface = SLAM_WEEKS.get(week) or ("clay" if 12 <= week < 19 else "grass" if 21 <= week < 25 else "hard")
            event = {
                "tourney_id": f"{year}-{week + 1:03}",
                "tourney_name": TOWNS[week],
                "surface": surface.title(),
                "draw_size": DRAW * (1 + slam),
                "tourney_level": "G" if slam else "A",
                "tourney_date": f"{monday:%Y%m%d}",
                "best_of": 5 if slam and self.league == "atp" else 3,
            }
            yield from self._event(event, monday, surface, days=13 if slam else 6)

    def _event(self, event: Row, monday: date, surface: str, days: int) -> Iterator[Row]:
        field = self.rng.permutation(PLAYERS)[: event["draw_size"]].tolist()
        rounds = ROUNDS[-int(np.log2(len(field))) :]
        strength = (self.skill + self.on_surface[surface]).tolist()
        for number, name in enumerate(rounds):
            day = monday + timedelta(days=days * (number + 1) // len(rounds) - (name != "F"))
            pairs, field = zip(field[::2], field[1::2], strict=True), []
            for pair in pairs:
                winner, row = self._match(pair, strength[pair[0]] - strength[pair[1]], event["best_of"], monday)
                self.points[winner] += 15 * 1.6**number * event["draw_size"] / DRAW
                field.append(winner)
                yield event | row | {"round": name, "day": day, "nth_round": number + 1}

    def _match(self, pair: tuple[int, int], lead: float, best_of: int, monday: date) -> tuple[int, Row]:
        sets, served, won = _play(self.rng, [USUAL_SERVE[self.league] + edge for edge in (lead, -lead)], best_of)
        first = int(sets[-1][1] > sets[-1][0])
        row: Row = {"score": " ".join(f"{games[first]}-{games[1 - first]}" for games in sets)}
        # The bookmaker knows the true skills, give or take, and keeps a margin.
        p_first = 1 / (1 + exp(-(lead + self.rng.normal(0, 0.003)) * (50 if best_of == 5 else 41)))
        for side, place in (("winner", first), ("loser", 1 - first)):
            player = pair[place]
            given, surname = self.names[player]
            row |= {
                f"{side}_id": (100_001 if self.league == "atp" else 200_001) + player,
                f"{side}_name": f"{given} {surname}",
                f"{side}_ioc": COUNTRIES[player % len(COUNTRIES)],
                f"{side}_age": round(self.first_age[player] + (monday - date(FIRST_SEASON, 1, 1)).days / 365.25, 1),
                f"{side}_rank": self.ranks[player],
                f"{side[0]}_svpt": served[place],
                f"{side[0]}_1stWon": won[place] * 2 // 3,
                f"{side[0]}_2ndWon": won[place] - won[place] * 2 // 3,
                side.title(): f"{surname} {given[0]}.",
                f"PS{side[0].upper()}": round(max(1.01, 0.975 / (1 - p_first if place else p_first)), 2),
            }
        return pair[first], row


def _play(rng: np.random.Generator, serve: list[float], best_of: int) -> tuple[list[list[int]], list[int], list[int]]:
    """A match point by point: each set's games, and each player's points served and won on serve."""
    luck = iter(rng.random(2000).data)
    sets: list[list[int]] = []
    served, won, sets_won, server = [0, 0], [0, 0], [0, 0], int(rng.integers(2))
    while max(sets_won) <= best_of // 2:
        games = [0, 0]
        while 7 not in games and (6 not in games or sum(games) > 10):
            tiebreak, lead = games == [6, 6], 0
            for points, chance in enumerate(luck, 1):
                now = server ^ (points // 2 % 2) if tiebreak else server
                held = chance < serve[now]
                served[now] += 1
                won[now] += held
                lead += 1 if held != now else -1
                if points > 3 and abs(lead) > 1 and points + abs(lead) >= (14 if tiebreak else 8):
                    break
            games[lead < 0] += 1
            server = 1 - server
        sets.append(games)
        sets_won[games[1] > games[0]] += 1
    return sets, served, won


def simulate(league: str) -> tuple[Tour, pl.DataFrame]:
    """The tour as it truly stands at the end, and its matches."""
    tour = Tour(league, np.random.default_rng(list(league.encode())))
    return tour, pl.DataFrame(list(tour.matches()))


def write(folder: Path) -> None:
    for league in GIVEN_NAMES:
        tour, matches = simulate(league)
        _write(folder, league, league, matches)
        _write_this_week(folder, tour)


def _write_this_week(folder: Path, tour: Tour) -> None:
    """The draw of the event that starts today, and its first round."""
    field = [" ".join(tour.names[player]) for player in tour.rng.permutation(PLAYERS)[:DRAW]]
    event = {"event": TOWNS[TODAY.isocalendar().week - 2], "date": TODAY}
    pl.DataFrame({"player": field, **event}).write_csv(folder / f"{tour.league}_draw.csv")
    fixtures = pl.DataFrame({**event, "round": "R32", "player_a": field[::2], "player_b": field[1::2]})
    fixtures.write_csv(folder / f"{tour.league}_fixtures.csv")


def write_history(folder: Path, scale: float) -> None:
    """About `scale` times the real volume: copies of the tours under new names, in earlier eras and side by side."""
    for league in GIVEN_NAMES:
        matches = simulate(league)[1]
        copies = max(1, round(scale * REAL_MATCHES / 2 / matches.height))
        for era in range(min(ERAS, copies)):
            circuits = [_copied(matches, copy, era) for copy in range(era, copies, ERAS)]
            _write(folder, f"{league}_{era}", league, pl.concat(circuits))


def _copied(matches: pl.DataFrame, copy: int, era: int) -> pl.DataFrame:
    """One circuit in nine is a main tour, with odds, as in the real files. The others are Challengers."""
    earlier, tag = timedelta(weeks=208 * era), "".join(chr(ord("a") + int(digit)) for digit in str(copy))
    return matches.with_columns(
        c("winner_id", "loser_id") + 1_000_000 * copy,
        c("winner_name", "loser_name", "tourney_name") + tag,
        c("Winner", "Loser").str.replace(" ", f"{tag} "),
        c("day") - earlier,
        (c("tourney_date").str.to_date("%Y%m%d") - earlier).dt.strftime("%Y%m%d"),
        c("tourney_id") + f"{copy:04}",
        tourney_level=c("tourney_level") if copy // ERAS % 9 == 0 else pl.lit("C"),
    )


def _write(folder: Path, stem: str, league: str, matches: pl.DataFrame) -> None:
    games = c("score").str.extract_all(r"\d+")
    workbook = matches.filter(c("tourney_level") != "C").select(
        c("tourney_id").str.slice(5).cast(pl.Int32).alias(league.upper()),
        "Winner",
        "Loser",
        "PSW",
        "PSL",
        *(games.list.get(place, null_on_oob=True).alias(f"{'WL'[place % 2]}{place // 2 + 1}") for place in range(10)),
        c("best_of").alias("Best of"),
        Location="tourney_name",
        Tournament="tourney_name",
        Date="day",
        Series=c("tourney_level").replace({"G": "Grand Slam", "A": "International"}),
        Surface="surface",
        Round=c("round").replace_strict(
            WORKBOOK_ROUNDS,
            default=c("nth_round").replace_strict({1: "1st Round", 2: "2nd Round"}, default="3rd Round"),
        ),
        WRank="winner_rank",
        LRank="loser_rank",
    )
    workbook.write_csv(folder / f"{stem}_odds.csv")
    matches.drop("Winner", "Loser", "PSW", "PSL", "day", "nth_round").write_csv(folder / f"{stem}_matches.csv")
