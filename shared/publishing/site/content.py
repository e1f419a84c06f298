"""The plain data that pages are drawn from. A sport's optional `site` module returns these: see docs/site.md."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from shared.sport import Column

Row = dict[str, Any]
NEARLY = 1e-6


@dataclass(frozen=True)
class Table:
    """Besides format specs, a column's style may be `day` or `move`. `LINKED` names the columns that become links."""

    title: str
    rows: list[Row]
    columns: Sequence[Column]
    note: str = ""
    shaded: bool = False
    """Whether its percentages are chances, and so coloured."""


@dataclass(frozen=True)
class Slot:
    """A line of a bracket. Without an id it is a bye."""

    id: str = ""
    name: str = "Bye"
    seed: int | None = None
    note: str = ""
    chance: float | None = None
    beaten: bool = False


@dataclass(frozen=True)
class Bracket:
    title: str
    rounds: dict[str, list[Slot]]
    note: str = ""


@dataclass(frozen=True)
class Recap:
    id: str
    title: str
    standfirst: str
    home: str
    away: str
    swings: list[tuple[float, float, str]]
    """The minute, the home side's chance of winning, and what had just happened."""
    periods: dict[float, str]
    tables: list[Table]


def table(title: str, frame: pl.DataFrame, columns: Sequence[Column], note: str = "", shaded: bool = False) -> Table:
    """Leaves out the columns that are empty, or that an older edition lacks."""
    return Table(title, frame.to_dicts(), filled(columns, frame), note, shaded)


def tables_by(key: str, frame: pl.DataFrame, columns: Sequence[Column]) -> list[Table]:
    """A table of chances for each conference, say, in the order of their names."""
    groups = grouped(frame.with_columns(pl.col(key).fill_null("Others")).to_dicts(), key)
    present = [column for column in columns if column.name in frame]
    return [Table(name, rows, in_use(present, rows), shaded=True) for name, rows in sorted(groups.items())]


def grouped(rows: Iterable[Row], key: str) -> dict[Any, list[Row]]:
    groups: dict[Any, list[Row]] = {}
    for row in rows:
        groups.setdefault(row[key], []).append(row)
    return groups


def in_use(columns: Sequence[Column], rows: Sequence[Row]) -> list[Column]:
    return [column for column in columns if any(row[column.name] is not None for row in rows)]


def filled(columns: Sequence[Column], frame: pl.DataFrame) -> list[Column]:
    return [column for column in columns if column.name in frame and frame[column.name].count()]


def settled(odds: pl.DataFrame, columns: Sequence[Column], within: str | None = None) -> pl.DataFrame:
    """Keeps 0 and 1 for what is decided, and marks who is `out`. The last column is the prize.

    That something never happened in the simulations does not rule it out. So these count as facts only once some
    stage is over, which is when its column holds nothing else. With `within`, each conference, say, is judged apart.
    """
    chances = [column.name for column in filled(columns, odds) if column.style.endswith("%")]
    if not chances:
        return odds
    exact = {name: pl.col(name).is_in([0.0, 1.0]) for name in chances}
    stages = (exact[name].all() & (pl.col(name).max() == 1) for name in chances)
    over = odds.with_columns(stage.over(within) if within else stage for stage in stages).select(chances)
    begun = over.select(pl.any_horizontal(chances)).to_series()
    decided = pl.all_horizontal(one.fill_null(True) for one in exact.values())
    marked = odds.with_columns(out=(pl.lit(begun) & (pl.col(chances[-1]) == 0) & decided).fill_null(False))
    return marked.with_columns(
        pl.col(name).clip(pl.when(pl.col("out") | over[name]).then(0).otherwise(NEARLY), pl.lit(1 - NEARLY * ~begun))
        for name in chances
    )


def knockout(
    title: str,
    lines: Sequence[Slot],
    odds: pl.DataFrame,
    rounds: Mapping[str, str],
    note: str = "",
    parts: Sequence[str] = (),
    wins: Mapping[tuple[str, str], int] | None = None,
) -> list[Bracket]:
    """Carries the likelier of each pair forward. `rounds` gives each heading's column of `odds`, the winner's last.

    Each of the `parts`, such as regions, is drawn apart up to its winner. `wins` are one side's in a series.
    """
    chances = odds.rows_by_key("id", named=True, unique=True)

    def reaching(slot: Slot, column: str) -> Slot:
        return replace(slot, chance=chances.get(slot.id, {}).get(column))

    first, *later = rounds.values()
    drawn = [[reaching(slot, first) for slot in lines]]
    for column in later:
        before, after = drawn.pop(), []
        for top in range(0, len(before), 2):
            pair = before[top : top + 2]
            ahead = [replace(reaching(slot, column), note="") for slot in pair]
            after.append(max(ahead, key=lambda slot: (bool(slot.id), slot.chance or 0)))
            for place, (slot, rival) in enumerate((pair, pair[::-1]), start=top):
                won = (wins or {}).get((slot.id, rival.id))
                beaten = after[-1].chance == 1 and after[-1].id != slot.id
                before[place] = replace(slot, beaten=beaten, note=slot.note if won is None else str(won))
        drawn += [before, after]
    whole = dict(zip(rounds, drawn, strict=True))
    if not parts:
        return [Bracket(title, whole, note)]
    early = {heading: slots for heading, slots in whole.items() if len(slots) >= len(parts)}
    early[next(reversed(early))] = [replace(slot, note="", beaten=False) for slot in next(reversed(early.values()))]
    ending = Bracket(title, {heading: slots for heading, slots in whole.items() if len(slots) <= len(parts)}, note)
    return [ending] + [
        Bracket(name, {heading: _share(slots, place, len(parts)) for heading, slots in early.items()})
        for place, name in enumerate(parts)
    ]


def seed_order(size: int) -> list[int]:
    """Seeds from the top of a bracket to its bottom. Those above `size` are byes."""
    order = [1]
    while len(order) < size:
        order = [seed for better in order for seed in (better, 2 * len(order) + 1 - better)]
    return order


def _share(slots: list[Slot], place: int, parts: int) -> list[Slot]:
    size = len(slots) // parts
    return slots[place * size : (place + 1) * size]
