"""A knockout bracket as a tree of slots, of any size or shape."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from shared.errors import PressboxError, within_limit

MAX_SIMULATIONS = 2_000_000

Chances = np.ndarray | Callable[[int], np.ndarray]
"""`chances[i, j]` is the chance that entrant i beats j: one matrix, or a function from a slot's number to its own."""


@dataclass(frozen=True)
class Bracket:
    """Nodes are numbered entrants first, then slots. A slot is a game between two earlier nodes; the final is last."""

    entrants: tuple[str, ...]
    slots: tuple[str, ...]
    sides: tuple[tuple[int, int], ...]
    decided: Mapping[int, int] = field(default_factory=dict)
    """The winning entrant, by slot."""

    @classmethod
    def from_slots(cls, games: Mapping[str, tuple[str, str]]) -> "Bracket":
        """From each slot's name and its two sides. A side that names no slot is an entrant."""
        fed = [side for sides in games.values() for side in sides]
        finals = [slot for slot in games if slot not in fed]
        if repeated := sorted({side for side in fed if fed.count(side) > 1}):
            raise PressboxError(f"{repeated[0]} stands twice in the bracket.")
        if len(finals) != 1:
            raise PressboxError(f"A bracket needs exactly one final, and this one has {len(finals)}.")
        entrants: list[str] = []
        depths: dict[str, int] = {}

        def visit(node: str, depth: int) -> None:
            if node in games:
                depths[node] = depth
                for side in games[node]:
                    visit(side, depth + 1)
            else:
                entrants.append(node)

        visit(finals[0], 0)
        if len(depths) < len(games):
            raise PressboxError(f"Slot {min(games.keys() - depths.keys())} does not lead to the final.")
        slots = sorted(depths, key=lambda slot: -depths[slot])
        number = {node: place for place, node in enumerate(entrants + slots)}
        return cls(tuple(entrants), tuple(slots), tuple((number[games[s][0]], number[games[s][1]]) for s in slots))

    @classmethod
    def from_draw(cls, lines: Sequence[str | None]) -> "Bracket":
        """From a draw sheet read top to bottom, with None for a bye."""
        if len(lines) < 2 or len(lines) & (len(lines) - 1):
            raise PressboxError(f"A draw has 2, 4, 8, 16... lines, byes included. This one has {len(lines)}.")
        games: dict[str, tuple[str, str]] = {}
        while len(lines) > 1:
            winners = []
            for place, (top, bottom) in enumerate(zip(lines[::2], lines[1::2], strict=True), start=1):
                slot = f"round of {len(lines)}, game {place}"
                if top and bottom:
                    games[slot] = top, bottom
                winners.append(slot if top and bottom else top or bottom)
            lines = winners
        return cls.from_slots(games)

    @cached_property
    def parents(self) -> dict[int, int]:
        """The slot that each node feeds."""
        return {node: slot for slot, sides in enumerate(self.sides) for node in sides}

    def path(self, node: int) -> list[int]:
        """The slots between a node and the title."""
        slot = self.parents.get(node)
        return [] if slot is None else [slot, *self.path(len(self.entrants) + slot)]

    @cached_property
    def rounds_left(self) -> np.ndarray:
        """By slot: 0 for the final, 1 for the semi-finals, and so on."""
        return np.array([len(self.path(len(self.entrants) + slot)) for slot in range(len(self.slots))])

    def advance(self, entrant: str, through: int) -> "Bracket":
        """The bracket in which an entrant wins slot `through` and each of its games before that."""
        winner = self.entrants.index(entrant)
        path = self.path(winner)
        decided = dict(self.decided)
        for slot in path[: path.index(through) + 1]:
            if decided.setdefault(slot, winner) != winner:
                raise PressboxError(f"{entrant} cannot win {self.slots[slot]}: {self.entrants[decided[slot]]} does.")
        return replace(self, decided=decided)

    def with_results(self, results: Iterable[tuple[str, str]]) -> "Bracket":
        """Lock finished games, as (winner, loser). Both must have come that far, so a walkover needs no row."""
        bracket = self
        for winner, loser in results:
            ahead, behind = self.path(self.entrants.index(winner)), self.path(self.entrants.index(loser))
            met = next(slot for slot in behind if slot in ahead)
            bracket = bracket.advance(winner, met)
            if behind[0] != met:
                bracket = bracket.advance(loser, behind[behind.index(met) - 1])
        return bracket

    def slot_odds(self, chances: Chances) -> np.ndarray:
        """Exactly, each entrant's chance of winning each slot, as [slot, entrant]."""
        size = len(self.entrants)
        odds = np.eye(size + len(self.slots), size)
        for slot, (left, right) in enumerate(self.sides):
            if slot in self.decided:
                odds[size + slot] = odds[self.decided[slot]]
            else:
                beats = chances(slot) if callable(chances) else chances
                odds[size + slot] = odds[left] * (beats @ odds[right]) + odds[right] * (odds[left] @ (1 - beats))
        return odds[size:]

    def round_odds(self, chances: Chances) -> np.ndarray:
        """Each entrant's chance of surviving each round, as [round, entrant], the title last. A bye is a sure thing."""
        odds = self.slot_odds(chances)
        rounds = int(self.rounds_left.max()) + 1
        surviving = np.ones((rounds, len(self.entrants)))
        for entrant in range(len(self.entrants)):
            path = self.path(entrant)
            surviving[rounds - len(path) :, entrant] = odds[path, entrant]
        return surviving

    def play(self, left_wins: Callable[[int, np.ndarray, np.ndarray], np.ndarray], size: int) -> np.ndarray:
        """Play `size` tournaments at once, given who wins a slot between two arrays of entrants. [slot, tournament]."""
        within_limit("The number of simulations", size, most=MAX_SIMULATIONS)
        winners = np.empty((len(self.slots), size), dtype=np.int16)
        nodes = [np.broadcast_to(np.int16(entrant), size) for entrant in range(len(self.entrants))] + list(winners)
        for slot, (left, right) in enumerate(self.sides):
            a, b = nodes[left], nodes[right]
            winners[slot] = self.decided[slot] if slot in self.decided else b + (a - b) * left_wins(slot, a, b)
        return winners

    def sample(self, chances: Chances, size: int, rng: "np.random.Generator") -> np.ndarray:
        """The winners of `size` random tournaments, as [slot, tournament]."""

        def left_wins(slot: int, a: np.ndarray, b: np.ndarray) -> np.ndarray:
            beats = chances(slot) if callable(chances) else chances
            return rng.random(size) < beats.take(a.astype(np.intp) * len(beats) + b)

        return self.play(left_wins, size)
