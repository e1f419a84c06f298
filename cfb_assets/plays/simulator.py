"""One game, snap by snap, written the way the feed writes it: with the feed's faults, and the truth beside them."""

from dataclasses import dataclass, field
from functools import cached_property
from random import Random

from cfb_assets.plays.models.state import HALF, OVERTIME_SPOT, PLAY_SECONDS, QUARTER, TOUCHBACK

FIRST_NAMES = ("Abel", "Cole", "Dario", "Emmett", "Felix", "Gus", "Hollis")
SURNAMES = (
    *("Ashgrove", "Birchall", "Corvane", "Dunmoor", "Elderby", "Fenwold"),
    *("Garrowby", "Hawtrell", "Inchcape", "Jessamy", "Kilbrae"),
)
COLUMNS = (
    *("game_row_number", "period", "clock_minutes", "clock_seconds", "offense_play", "defense_play"),
    *("offense_score", "defense_score", "down", "distance", "yards_to_goal", "yards_gained", "play_type", "play_text"),
    *("true_seconds", "true_lead", "true_points", "true_distance"),
)


@dataclass(frozen=True)
class Team:
    id: int
    name: str
    conference: str
    offense: float
    defense: float
    """In yards a play, and higher is better for both."""

    @cached_property
    def players(self) -> list[str]:
        """0 is the passer, 1 and 2 run, and 3 to 5 catch."""
        first, last = FIRST_NAMES, SURNAMES
        return [f"{first[(self.id + n) % len(first)]} {last[(self.id + 2 * n) % len(last)]}" for n in range(6)]


@dataclass
class Game:
    home: Team
    away: Team
    rng: Random
    rows: list[tuple] = field(default_factory=list)
    points: list[int] = field(default_factory=lambda: [0, 0])
    ball: int = 0
    """0 for the home team, 1 for the visitors."""
    half: int = 1
    seconds: int = HALF
    down: int = 1
    distance: int = 10
    spot: int = TOUCHBACK

    def play(self) -> None:
        opening = self.rng.randrange(2)
        for self.half in (1, 2):
            self.seconds, self.ball = HALF, (opening + self.half) % 2
            self._kick_off()
            while self.seconds > 0:
                self._snap()
            self._write("End of Half" if self.half == 1 else "End of Game", "End of the half")
        if self.points[0] == self.points[1]:
            self._overtime(first=self.rng.randrange(2))

    def _overtime(self, first: int) -> None:
        self.half, self.rng = 3, Random(len(self.rows))
        while self.points[0] == self.points[1]:
            for team in (first, 1 - first):
                self.ball, self.seconds, before = team, 0, list(self.points)
                self._first_down(OVERTIME_SPOT)
                while self.ball == team and self.points == before:
                    self._snap()
                if self.points[1 - team] > before[1 - team]:
                    return
            first = 1 - first

    @property
    def lead(self) -> int:
        return self.points[self.ball] - self.points[1 - self.ball]

    def _snap(self) -> None:
        desperate = self.half >= 2 and self.seconds < 300 and self.lead < -3
        last_chance = self.half < 3 and self.seconds < 15 and self.spot < 35
        going = self.distance <= 2 and self.spot < 55 and self.rng.random() < 0.6
        if (last_chance or (self.down == 4 and not going)) and not desperate:
            self._field_goal() if self.spot < 35 else self._punt()
        elif self.rng.random() < 0.04 and self.spot < 90:
            self._write("Penalty", "False start, 5 yards, NO PLAY", -5)
            self.spot, self.distance = self.spot + 5, self.distance + 5
        else:
            self._scrimmage()

    def _scrimmage(self) -> None:
        rng, teams = self.rng, (self.home, self.away)
        edge = teams[self.ball].offense - teams[1 - self.ball].defense + (0.15 if self.ball == 0 else -0.15)
        passing = rng.random() < (0.75 if self.distance > 6 and self.down > 1 else 0.42)
        if rng.random() < 0.02:
            self._turnover()
            return
        incomplete = passing and rng.random() < 0.4 - edge / 30
        gain = (
            0 if incomplete else min(round(rng.gammavariate(1.8, (7.5 if passing else 4.3) + edge / 2)) - 3, self.spot)
        )
        players, turn = teams[self.ball].players, len(self.rows) % 3
        passer, rusher, receiver = players[0], players[1 + (turn == 0)], players[3 + turn]
        label, verb = (
            ("Pass Reception", f"{passer} pass complete to {receiver}") if passing else ("Rush", f"{rusher} run")
        )
        if gain == self.spot:
            self._touchdown("Passing Touchdown" if passing else "Rushing Touchdown", f"{verb} for {gain} yds", gain)
        elif self.spot - gain >= 100:
            self._write("Safety", f"{verb} for a loss, for a SAFETY", gain, scored=-2)
            self._kick_off()
        else:
            missed = "Pass Incompletion", f"{passer} pass incomplete to {receiver}"
            self._write(*(missed if incomplete else (label, f"{verb} for {gain} yds")), gain)
            self.seconds -= 6 if incomplete else rng.randint(8, 18) if self.seconds < 120 else rng.randint(22, 42)
            self.spot, self.distance, self.down = self.spot - gain, self.distance - gain, self.down + 1
            if self.distance <= 0:
                self._first_down(self.spot)
            elif self.down > 4:
                self._hand_over(100 - self.spot)

    def _turnover(self) -> None:
        if self.rng.random() < 0.1:
            self._touchdown("Fumble Recovery (Opponent)", "Run for no gain, fumbled, returned", 0, by_defense=True)
        else:
            self._write("Pass Interception Return", f"{(self.home, self.away)[self.ball].players[0]} pass intercepted")
            self._hand_over(100 - self.spot + self.rng.randint(-10, 15))

    def _touchdown(self, label: str, text: str, gain: int, by_defense: bool = False) -> None:
        tries = [(7, "KICK"), (6, "PAT MISSED"), (8, "Two-Point Conversion"), (6, "Two-Point Conversion Failed")]
        points, attempt = self.rng.choices(tries, [92, 3, 2, 3])[0]
        self._write(label, f"{text} for a TD, ({attempt})", gain, scored=-points if by_defense else points)
        self.ball ^= by_defense
        self._kick_off()

    def _field_goal(self) -> None:
        if self.rng.random() < 0.98 - (self.spot / 45) ** 2:
            self._write("Field Goal Good", f"{self.spot + 17} yd FG GOOD", scored=3)
            self._kick_off()
        else:
            self._write("Field Goal Missed", f"{self.spot + 17} yd FG MISSED")
            self._hand_over(min(100 - self.spot, 80))

    def _punt(self) -> None:
        net = round(self.rng.gauss(38, 8))
        self._write("Punt", f"Punt for {net} yds")
        self._hand_over(80 if net >= self.spot else 100 - self.spot + net)

    def _kick_off(self) -> None:
        self.seconds -= 6 * (self.seconds < HALF)
        if self.seconds > 0:
            self._first_down(65)
            self._write("Kickoff", "Kickoff for 65 yds")
            self._hand_over(self.rng.choice([TOUCHBACK, round(self.rng.gauss(TOUCHBACK, 8))]))

    def _hand_over(self, spot: int) -> None:
        self.ball, self.seconds = 1 - self.ball, self.seconds - 8
        self._first_down(min(max(spot, 1), 99))

    def _first_down(self, spot: int) -> None:
        self.down, self.distance, self.spot = 1, min(10, spot), spot

    def _write(self, label: str, text: str, gain: int = 0, scored: int = 0) -> None:
        lead, seconds = self.lead, max(self.seconds, 0)
        self.points[self.ball if scored > 0 else 1 - self.ball] += abs(scored)
        period = 5 if self.half == 3 else 2 * self.half - (seconds > QUARTER)
        whistle = seconds - PLAY_SECONDS * (label not in ("Kickoff", "Penalty"))
        clock = divmod(max(whistle - QUARTER * (seconds > QUARTER), 0), 60)
        if label == "Rush" and self.rows and self.rows[-1][1] == period and self.rng.random() < 0.3:
            clock = self.rows[-1][2:4]
        forgotten = label == "Penalty" and self.rng.random() < 0.1
        teams = (self.away.name, self.home.name) if self.ball else (self.home.name, self.away.name)
        board = (0, 0) if forgotten else (self.points[self.ball], self.points[1 - self.ball])
        state = self.down, 0 if scored and self.distance == self.spot else self.distance, self.spot
        truth = seconds, lead, scored, self.distance
        self.rows.append((len(self.rows) + 1, period, *clock, *teams, *board, *state, gain, label, text, *truth))
