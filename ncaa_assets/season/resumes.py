"""What a team has done: the figures that readers know, and the terms that the committee is taken to weigh."""

import numpy as np
import polars as pl
from scipy.special import expit, ndtr

from ncaa_assets.season.schedule import Season
from ncaa_assets.settings import SelectionSettings
from shared.data.sides import PLAYED
from shared.ratings.ranking import rank

c = pl.col
QUADRANTS = np.array([[75, 135, 240], [50, 100, 200], [30, 75, 160]])
"""The NCAA's worst opponent's rank in each of the first three quadrants: away, on a neutral court and at home."""
TOP_TEAMS, FULL_SEASON = 25, 30
RPI_VENUE = 0.4
RIDGE = 0.5
"""In games. It only keeps a season of few games solvable."""


def resumes(season: Season, strengths: pl.DataFrame, settings: SelectionSettings) -> pl.DataFrame:
    """From the games played, against the published ratings and ranks."""
    ranked = season.teams.select("id", "name", "conference").join(
        rank(strengths, strengths).select("id", "rank", "rating"), on="id", maintain_order="left"
    )
    sides, rating, played = season.sides, ranked["rating"].to_numpy(), season.where(PLAYED)
    won, lost = played & (sides.won == 1), played & (sides.won == 0)
    quadrant = 1 + (ranked["rank"].to_numpy()[sides.opponent, None] > QUADRANTS[sides.venue.astype(int) + 1]).sum(1)
    bubble = _chances(season, rating, _bubble(rating, settings), settings)
    top_team = _chances(season, rating, np.sort(rating)[-TOP_TEAMS:].mean(), settings)
    return (
        ranked.with_columns(
            wins=season.total(won),
            losses=season.total(lost),
            wins_above_bubble=season.total(played * (sides.won - bubble)),
            record_chance=_at_least(season.total(won), sides.team[played], top_team[played]),
            **{
                f"q{number}_{name}": season.total(results & (quadrant == number))
                for number in range(1, 5)
                for name, results in (("wins", won), ("losses", lost))
            },
        )
        .with_columns(strength_of_record=c("record_chance").round(12).rank("min"))
        .sort("rank")
    )


class TeamSheets:
    """The committee's terms at the end of a season in which each game to come goes as expected, by fractions.

    It ranked teams by RPI until it took up the NET, whose formula is secret: a rating of this season's margins and
    results stands in for that. Conference tournaments come too late to count for much.
    """

    def __init__(self, season: Season, settings: SelectionSettings) -> None:
        sides, total, rating = season.sides, season.total, season.teams["margin"].to_numpy()
        every, regular = np.ones(len(sides.team)), season.where(~c("knockout"))
        games, regular_games = total(every).clip(1), total(regular).clip(1)

        by_margins = _rate(season, sides.margin - settings.home_court * sides.venue, every)
        by_results = _rate(season, 2 * sides.won - 1 - settings.home_wins * sides.venue, regular)
        results, results_scale = _in_points(by_results, by_margins)
        rpi, rpi_scale = _in_points(_rpi(season), by_margins)
        is_net = season.year >= settings.net_from[season.league]
        sheet = by_margins + settings.net_results * (results - by_margins) if is_net else rpi

        bubble = _chances(season, rating, _bubble(rating, settings), settings)
        above = (sheet[sides.opponent] - _bubble(sheet, settings)) / settings.bubble_width
        before_the_weekend = season.where((season.sunday - c("date")).dt.total_days() > 1)
        pace = regular * FULL_SEASON / regular_games[sides.team]
        in_conference = season.where(c("in_conference"))
        good = regular * (1 - _chances(season, sheet, _bubble(sheet, settings), settings))
        self.settings, self.regular, self.in_field = settings, regular, before_the_weekend * expit(above)
        self.games, self.wins, self.field_wins = (
            regular_games,
            total(sides.won * regular),
            total(sides.won * self.in_field),
        )
        self.straight = {
            "rating": rating - rating.mean(),
            "sheet": sheet,
            "results": results,
            "rpi": rpi,
            "wins_above_bubble": total(pace * (sides.won - bubble)),
            "conference_above_bubble": total(in_conference * (sides.won - bubble)),
            "good_wins": total(sides.won * good),
        }
        """By team, the terms that move in step with results."""
        per_win = {"results": 2 * results_scale * pace / FULL_SEASON, "rpi": rpi_scale / 4 / games[sides.team]}
        per_win["sheet"] = settings.net_results * per_win["results"] if is_net else per_win["rpi"]
        self.per_win = per_win | {
            "wins_above_bubble": pace,
            "conference_above_bubble": in_conference,
            "good_wins": good,
        }
        """By side, what winning its game rather than losing it adds to a term, to first order."""
        self.per_point = {"rating": 1.0, "sheet": (1 - settings.net_results) * is_net}
        """What each point that a team's rating gains adds."""

    def curved(self, wins: np.ndarray, field_wins: np.ndarray, automatic: np.ndarray) -> dict[str, np.ndarray]:
        """The other terms, from arrays of teams x seasons."""
        short = self.settings.thin_record - wins / self.games[:, None].astype(wins.dtype)
        return {
            "field_wins": np.log(field_wins.clip(0) + self.settings.field_wins_head_start),
            "thin_record": short.clip(0) * ~automatic,
            "automatic": automatic,
        }

    def terms(self, automatic: np.ndarray) -> dict[str, np.ndarray]:
        """All of them, by team."""
        curved = self.curved(self.wins[:, None], self.field_wins[:, None], automatic[:, None])
        return self.straight | {name: values[:, 0] for name, values in curved.items()}


def _bubble(rating: np.ndarray, settings: SelectionSettings) -> float:
    return float(np.sort(rating)[-settings.bubble_rank :][0])


def _chances(season: Season, rating: np.ndarray, own: float, settings: SelectionSettings) -> np.ndarray:
    """By side, how a team with the rating `own` would do in its place."""
    sides = season.sides
    return ndtr((own - rating[sides.opponent] + settings.home_court * sides.venue) / settings.game_sd)


def _at_least(wins: np.ndarray, team: np.ndarray, chance: np.ndarray) -> np.ndarray:
    """By team, the exact chance of so many wins from games with these chances."""
    number = pl.DataFrame({"team": team}).select(pl.int_range(pl.len()).over("team")).to_series().to_numpy()
    by_game = np.zeros((number.max(initial=0) + 1, len(wins), 1))
    by_game[number, team, 0] = chance
    shares = np.eye(1, len(by_game) + 1)
    for p in by_game:
        shares = shares * (1 - p) + np.roll(shares, 1, axis=1) * p
    return (shares * (np.arange(shares.shape[1]) >= wins[:, None])).sum(axis=1).clip(0, 1)


def _rate(season: Season, edge: np.ndarray, counted: np.ndarray) -> np.ndarray:
    """Ratings from this season alone, whose differences fit each side's edge."""
    sides, teams = season.sides, season.teams.height
    met = np.bincount(sides.team * teams + sides.opponent, counted, teams**2).reshape(teams, teams)
    return np.linalg.solve(np.diag(met.sum(axis=1) + RIDGE) - met, season.total(edge * counted))


def _rpi(season: Season) -> np.ndarray:
    """The committee's form of it, in which a road win or a home loss counts 1.4, and the reverse 0.6."""
    sides, total = season.sides, season.total
    wins, losses = (
        total(sides.won * (1 - RPI_VENUE * sides.venue)),
        total((1 - sides.won) * (1 + RPI_VENUE * sides.venue)),
    )
    games = total(np.ones(len(sides.team))).clip(1)
    opponents = total((total(sides.won) / games)[sides.opponent]) / games
    return wins / (wins + losses) / 4 + opponents / 2 + total(opponents[sides.opponent]) / games / 4


def _in_points(values: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, float]:
    scale = points.std() / max(values.std(), 1e-9)
    return (values - values.mean()) * scale, scale
