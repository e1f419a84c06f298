"""The published Elo system: by set, by court, over nine months, and by the gap in games."""

import numba
import numpy as np
import polars as pl

from shared.ratings.elo import EloRun, elo
from tennis_assets.matches.names import by_value
from tennis_assets.matches.rounds import LOWER_LEVEL, QUALIFYING, SLAM
from tennis_assets.ratings.roster import profiles
from tennis_assets.ratings.timeline import Timeline, settled
from tennis_assets.settings import Elo

c = pl.col

START = 1500.0
SLOPE = np.log(10) / 400
RECENT_DAYS = 273
SETS_FOR_COURT, SETS_FOR_RECENT = 50, 20
PENALISED_ABOVE = 1600
RETURN_DAYS = 45
COURTS = 2  # clay, and all else


def importance(line: Timeline) -> np.ndarray:
    opening_size = 2 ** c("draw_size").log(2).ceil()
    size = by_value(c("round"), lambda names: names.str.strip_prefix("R").cast(pl.Int32, strict=False), pl.Int32)
    nth_round = pl.when(size <= 4).then(size).otherwise((opening_size / size).log(2) + 1)
    by_round = pl.when(QUALIFYING).then(0.7).when(nth_round <= 1).then(0.85).when(nth_round == 2).then(0.95)
    by_level = pl.when(LOWER_LEVEL | (c("level") == "exhibition")).then(0.6).when(SLAM).then(1.15)
    return line.column(by_round.otherwise(1.0) * by_level.otherwise(1.0))


class SetElo:
    """One update a set, each from the pre-match ratings. Only completed matches move ratings."""

    def __init__(self, line: Timeline, settings: Elo) -> None:
        self.line, self.settings = line, settings
        sets = line.sides("sets")
        self.sets_won = np.where(sets.sum(axis=1, keepdims=True) > 0, sets, [2.0, 0.0])  # where the score is unknown
        self.sets = self.sets_won.sum(axis=1, keepdims=True) * line.completed
        self.share = self.sets_won / self.sets_won.sum(axis=1, keepdims=True)
        self.weight = importance(line) * self.sets / np.where(line.column(c("best_of") == 5), 1.5, 1)
        returning = line.played & (line.absence >= settings.absence_days)
        rusty = np.minimum(returning + line.earlier("rust").total(returning, RETURN_DAYS), 1)
        self.boost = 1 + settings.return_boost * rusty
        self.penalty = settings.absence_penalty * returning * np.minimum((10 * line.absence + 3350) / 39, 150)
        self.sets_played = line.earlier("sets").total(self.sets)

    def rate(self, name: str, who: np.ndarray, played: np.ndarray, share: np.ndarray, penalty: np.ndarray) -> EloRun:
        proven = np.minimum(np.maximum(played, 10) / self.settings.proven_sets, 1)
        k = self.settings.k(played) * self.weight * proven[:, ::-1] * self.boost
        return elo(
            who[:, 0],
            who[:, 1],
            share[:, 0],
            k=k[:, 0],
            k_b=k[:, 1],
            shift_a=-penalty[:, 0],
            shift_b=-penalty[:, 1],
            shift_above=PENALISED_ABOVE,
            ratings=self.line.carry.resumed(name, np.full(COURTS * self.line.players.height, START)),
        )

    def overall(self) -> EloRun:
        return self.rate("elo", self.line.who, self.sets_played, self.share, self.penalty)

    def by_games(self) -> EloRun:
        """By the share of sets that this share of games usually wins: 6-0 6-1 counts for more than 7-6 7-6."""
        total = self.line.games.sum(axis=1, keepdims=True)
        share = np.where(total > 0, (0.5 + 2 * (self.line.games / np.maximum(total, 1) - 0.5)).clip(0, 1), self.share)
        return self.rate("margin elo", self.line.who, self.sets_played, share, self.penalty)


def before(run: EloRun) -> np.ndarray:
    return np.column_stack([run.before_a, run.before_b])


def elo_ratings(line: Timeline, settings: Elo) -> dict[str, np.ndarray]:
    """Every rating of the system before each match, by [match, side], and the overall one after it."""
    system = SetElo(line, settings)
    run = system.overall()
    overall, after = before(run), np.column_stack([run.after_a, run.after_b])
    on_court = COURTS * line.who + line.column(c("surface") == "clay")
    here = line.ledger("court", on_court, line.completed, RECENT_DAYS)
    court_sets = here.total(system.sets)
    court = before(system.rate("court elo", on_court, court_sets, system.share, 0 * system.penalty))
    mixed = np.where(court_sets >= SETS_FOR_COURT, (overall + court) / 2, overall)
    with here.entries(mixed, mixed[:, ::-1], system.share, system.sets, system.weight) as columns:
        recent, recent_sets = _replay_recent(here.links, here.day, here.start, columns, settings.k(np.arange(2000)))
    earlier = line.earlier("peak")
    with earlier.entries(after.astype(np.float32), line.day) as peaks:  # as it is carried, so that ties stay ties
        _carry_peaks(earlier.links, earlier.start, *peaks)
    peak, peak_day = (
        np.append(own, none)[earlier.own(earlier.links)] for own, none in zip(peaks, (START, np.inf), strict=True)
    )
    proven_recent = (court_sets >= SETS_FOR_COURT) & (recent_sets >= SETS_FOR_RECENT)
    return {
        "elo": overall,
        "elo_after": after,
        "sets": system.sets_played,
        "court_elo": court,
        "court_sets": court_sets,
        "recent_elo": recent,
        "mixed_elo": mixed,
        "mixed_elo_2": np.where(proven_recent, (overall + court + recent) / 3, mixed),
        "margin_elo": before(system.by_games()),
        "peak_elo": peak,
        "days_since_peak": np.maximum(line.day - peak_day, 0),
    }


def elo_table(matches: pl.DataFrame, settings: Elo) -> pl.DataFrame:
    """`elo_ratings` with a row for each player in each match played."""
    past = settled(matches, _by_player, settings)
    line = past.resumed(matches)
    rows = pl.concat([past.results["elo"], _by_player(line, settings)["elo"]])
    played = matches.select("listing", "event", date="known_on").filter(matches["finish"] != "walkover")
    players = profiles(line.players).select("id", "name")[rows["number"]]
    return rows.with_columns(*players, *played[np.arange(rows.height) // 2], won=pl.int_range(pl.len()) % 2 == 0)


def _by_player(line: Timeline, settings: Elo) -> dict[str, pl.DataFrame]:
    played = line.played.repeat(2)
    ratings = {
        name: own.ravel()[played].astype(np.float32).round(1) for name, own in elo_ratings(line, settings).items()
    }
    return {"elo": pl.DataFrame({"number": line.who.ravel()[played].astype(np.uint32), **ratings})}


def plain_elo(line: Timeline, counted: np.ndarray) -> np.ndarray:
    """The usual baseline: one update a match, with K = 250 / (matches + 5) ** 0.4 and nothing else."""
    k = Elo().k(line.ledger("plain elo", line.who, counted).total(1)) * counted
    return before(elo(line.who[:, 0], line.who[:, 1], 1.0, k=k[:, 0], k_b=k[:, 1]))


def expected(gap: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-SLOPE * gap))


def match_chance(gap: np.ndarray, best_of: np.ndarray) -> np.ndarray:
    """Ratings that move set by set give the chance of a set. A match takes two or three of them."""
    p = expected(gap)
    return np.where(best_of == 5, p**3 * (10 - 15 * p + 6 * p**2), p**2 * (3 - 2 * p))


@numba.njit(cache=True)
def _replay_recent(links: np.ndarray, day: np.ndarray, start: int, columns: np.ndarray, k: np.ndarray) -> np.ndarray:
    """Start from the mixed rating of nine months ago with no sets played, and replay this court's matches since."""
    mixed, opponent, share, sets, weight = columns[0], columns[1], columns[2], columns[3], columns[4]
    out, window = np.zeros((2, len(links) - start)), np.empty(len(k) // 5, np.int64)
    for entry in range(start, len(links)):
        count, last = 0, links[entry]
        while last >= 0 and day[entry] - day[last] <= RECENT_DAYS and count < len(window):
            window[count] = last
            count, last = count + 1, links[last]
        rating, played = mixed[window[count - 1] if count else entry], 0
        for place in range(count - 1, -1, -1):
            past = window[place]
            chance = 1 / (1 + np.exp(SLOPE * (opponent[past] - rating)))
            rating += k[min(played, len(k) - 1)] * weight[past] * (share[past] - chance)
            played += int(sets[past])
        out[0, entry - start], out[1, entry - start] = rating, played
    return out.reshape(2, (len(links) - start) // 2, 2)


@numba.njit(cache=True)
def _carry_peaks(links: np.ndarray, start: int, rating: np.ndarray, day: np.ndarray) -> None:
    """Turns each rating and its day into the highest so far, and the day of that."""
    for entry in range(start, len(links)):
        last = links[entry]
        if last >= 0 and rating[last] > rating[entry]:
            rating[entry], day[entry] = rating[last], day[last]
