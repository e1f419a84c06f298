"""Plays out whole seasons: the schedule, the conference tournaments, the committee's choice and the tournament."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from scipy.special import ndtri

from ncaa_assets.brackets.tournament import LINES, REACHED, top_seeds_host
from ncaa_assets.pricing import Pricer
from ncaa_assets.season.conferences import Conferences, knock_out
from ncaa_assets.season.resumes import TeamSheets
from ncaa_assets.season.schedule import Season
from ncaa_assets.season.selection import has_room, projected_field, seeding
from ncaa_assets.settings import SelectionSettings
from shared.data.sides import PLAYED
from shared.simulation.season import Schedule, Seasons, simulate
from shared.simulation.selection import Committee
from shared.simulation.standings import histogram, likely_range, places

c = pl.col
SEEDS = 16
CONFERENCE_WEEK = 7


@dataclass(frozen=True)
class Outlook:
    season: Season
    pricer: Pricer
    committee: Committee | None
    """None once there is no field left to choose."""
    size: int
    game_variance: float
    settings: SelectionSettings

    def tables(self) -> dict[str, pl.DataFrame | None]:
        """`standings` and, while there is a field to choose, `projected_field`, `seed_odds` and `projected_odds`."""
        mean = simulate(self.schedule, self.count, self.settings.simulations if self._is_open else 1)
        teams = self.season.teams.select("season", "id", "name", "conference")
        found = dict.fromkeys(("projected_field", "seed_odds", "projected_odds"))
        if self.committee and "seeds" in mean:
            seeds = {f"seed_{seed}": share for seed, share in enumerate(mean["seeds"].T, start=1)}
            odds = teams.with_columns(bid=mean["seeds"].sum(axis=1).clip(0, 1))
            likeliest = places([mean["automatic"][:, None]], self.conferences.group)[:, 0] == 0
            sheets = teams.with_columns(**self.sheets.terms(likeliest & (mean["automatic"] > 0)))
            reached = odds.with_columns(**dict(zip(REACHED, mean["reached"], strict=True)))
            found = {
                "projected_field": projected_field(
                    sheets.filter(c("automatic") | self.conferences.eligible), self.committee, self.size
                ),
                "seed_odds": odds.with_columns(automatic=mean["automatic"], **seeds).sort(
                    -c("bid").round(9),
                    pl.sum_horizontal(seed * c(f"seed_{seed}") for seed in range(1, SEEDS + 1)),
                    "id",
                ),
                "projected_odds": reached.sort(*(-c(name).round(9) for name in reversed(["bid", *REACHED])), "id"),
            }
        return found | {"standings": self._standings(teams, mean)}

    @property
    def _is_open(self) -> bool:
        return self.committee is not None or self.season.as_of <= self.season.sunday

    @cached_property
    def conferences(self) -> Conferences:
        return Conferences(self.season)

    @cached_property
    def sheets(self) -> TeamSheets:
        return TeamSheets(self.season, self.settings)

    @cached_property
    def rated(self) -> Pricer:
        """With the teams numbered as in the season."""
        teams = self.season.teams.select("id").join(self.pricer.strengths, on="id", maintain_order="left")
        return Pricer(teams, self.pricer.curve)

    @cached_property
    def days_left(self) -> int:
        return max((self.season.sunday - self.season.as_of).days, 0)

    @cached_property
    def schedule(self) -> Schedule:
        """A team's true rating is as uncertain as the filter expects it to be halfway through what is left."""
        variance = c("variance") - self.game_variance / 2 + c("daily_variance") * self.days_left / 2
        uncertainty = self.rated.strengths.select(variance.clip(0).sqrt()).to_series().to_numpy()
        return Schedule.of(
            self.season.games.with_columns(home_team_prob_win="won"), self.season.teams["id"], uncertainty
        )

    @cached_property
    def noise(self) -> float:
        """The committee's, and more for the games that no source lists yet, which will move the scores too."""
        listed = self.season.games.select(c("date").max().clip(self.season.as_of)).item()
        unlisted_days = max((self.season.sunday - listed).days - CONFERENCE_WEEK, 0)
        return (self.settings.noise**2 + unlisted_days * self.settings.unlisted_variance) ** 0.5

    def count(self, seasons: Seasons) -> dict[str, np.ndarray]:
        conferences, games = self.conferences, self.season.games
        in_conference = games["in_conference"].to_numpy()
        conference_wins = seasons.wins(in_conference)
        record = conferences.record(conference_wins)
        place = conferences.table(record, seasons.head_to_head(record, in_conference))
        margin, deviation = self._on_neutral_courts

        def beats(a: np.ndarray, b: np.ndarray) -> np.ndarray:
            pair = a * len(place) + b
            return seasons.play(a, b, margin.take(pair), deviation.take(pair))

        knockout = games["knockout"].to_numpy()
        beaten = seasons.losses(knockout) > 0.5 if knockout.any() else np.False_
        champions = conferences.champions(place, np.asarray(beaten), beats)
        wins = seasons.wins()
        counts = {
            "wins": histogram(wins, int(self.schedule.games().max()) + 1),
            "conference_wins": conference_wins.sum(axis=1, dtype=float),
            "conference_title": conferences.is_best(record).sum(axis=1),
            "conference_tournament": champions.sum(axis=1),
        }
        automatic = conferences.automatic(place, champions)
        if self.committee and has_room(automatic[:, 0], conferences.eligible, self.size):
            counts |= self._march(seasons, self._scores(seasons, wins, automatic, self.committee), automatic)
        return counts

    @cached_property
    def _on_neutral_courts(self) -> tuple[np.ndarray, np.ndarray]:
        a, b = np.indices((self.season.teams.height,) * 2)
        chance, _, deviation = self.rated.by_number(a, b, days=self.days_left)
        return (ndtri(chance) * deviation).astype(np.float32), deviation.astype(np.float32)

    def _scores(self, seasons: Seasons, wins: np.ndarray, automatic: np.ndarray, committee: Committee) -> np.ndarray:
        """The expected season's score, moved by each result and rating that turned out otherwise."""
        season, sheets, weights = self.season, self.sheets, committee.weights
        expected = sum(weights[term] * values for term, values in sheets.straight.items())
        per_win = sum(weights[term] * worth for term, worth in sheets.per_win.items()) * season.where(~PLAYED)
        per_point = sum(weights[term] * worth for term, worth in sheets.per_point.items())
        start = np.where(self.conferences.eligible, expected - season.total(per_win * season.sides.won), -1e6)
        merit = start[:, None].astype(np.float32) + seasons.wins(*np.split(per_win, 2)) + per_point * seasons.learned()
        wins = wins if sheets.regular.all() else seasons.wins(*np.split(sheets.regular, 2))
        field_wins = seasons.wins(*np.split(sheets.in_field, 2))
        terms = {"merit": merit, **sheets.curved(wins, field_wins, automatic)}
        return Committee({term: weights.get(term, 1.0) for term in terms}).judge(terms, seasons.rng, self.noise)

    def _march(self, seasons: Seasons, score: np.ndarray, automatic: np.ndarray) -> dict[str, np.ndarray]:
        teams, each = len(score), np.arange(seasons.count)
        lines, play_in_lines, challengers = seeding(score, automatic, self.size)
        seed = np.zeros(score.shape, np.int8)
        seed[lines, each], seed[challengers, each] = np.arange(LINES)[:, None] // 4 + 1, play_in_lines // 4 + 1
        hosting = top_seeds_host(self.season.league, self.season.year)

        def beats(a: np.ndarray, b: np.ndarray) -> np.ndarray:
            own, other = seed[a, each], seed[b, each]
            turned, gap = other < own, abs(other - own).astype(float)
            a, b = np.where(turned, b, a), np.where(turned, a, b)
            hosted = (hosting and len(a) >= LINES // 4) & (np.minimum(own, other) <= 4)
            chance, _, deviation = self.rated.by_number(a, b, hosted, self.days_left, gap)
            return seasons.play(a, b, ndtri(chance) * deviation, deviation) != turned

        holders = lines[play_in_lines, each]
        lines[play_in_lines, each] = np.where(beats(holders, challengers), holders, challengers)
        reached = [np.bincount(lines.ravel(), minlength=teams)]
        for left in knock_out(lines, np.array([0]), np.array([LINES]), beats):
            reached.append(np.bincount(lines[:left].ravel(), minlength=teams))
        seeds = histogram(seed, SEEDS + 1)[:, 1:]
        return {"automatic": automatic.sum(axis=1), "seeds": seeds, "reached": np.array(reached)}

    def _standings(self, teams: pl.DataFrame, mean: dict[str, np.ndarray]) -> pl.DataFrame:
        season, won = self.season, self.season.sides.won
        played, in_conference = season.where(PLAYED), season.where(c("in_conference"))
        wins, (low, high) = mean["wins"] @ np.arange(mean["wins"].shape[1]), likely_range(mean["wins"])
        table = teams.with_columns(
            wins=season.total(played * won),
            losses=season.total(played * (1 - won)),
            conference_wins=season.total(played * in_conference * won),
            conference_losses=season.total(played * in_conference * (1 - won)),
            projected_wins=wins,
            projected_losses=(self.schedule.games() - wins).clip(0),
            wins_low=low,
            wins_high=high,
            projected_conference_wins=mean["conference_wins"],
            projected_conference_losses=(self.conferences.games - mean["conference_wins"]).clip(0),
            conference_title=mean["conference_title"],
            conference_tournament=mean["conference_tournament"],
            place=self.conferences.place_now,
        )
        held = self.conferences.member & (self.conferences.finished | self._is_open)
        has_tournament, has_table = pl.lit(held), pl.lit(self.conferences.games > 0)
        return table.with_columns(
            pl.when(has_tournament).then(c("conference_tournament")), pl.when(has_table).then(c("conference_title"))
        ).sort("conference", "place", "id", nulls_last=True)
