"""The champion: a Kalman filter on margins, over the teams, the schedule and the traits of those who play."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

import numpy as np
import polars as pl

from nba_assets.players.form import TRAITS
from nba_assets.schedule import circumstances, home_minus_away
from shared.data.sides import PLAYED
from shared.evaluation.tracking import Report
from shared.ratings.kalman import Effect, Filtered, FilterSettings, State, filter_margins
from shared.ratings.margin_model import WinCurve, outcomes
from shared.ratings.normal import normal_cdf

c = pl.col
HOME_COURT = Effect("home_court", mean=3.0, variance=2.0, season_variance=0.15)
SCHEDULE_EFFECTS = (
    HOME_COURT,
    Effect("back_to_back", mean=-1.5),
    Effect("crowded", variance=0.25),
    Effect("altitude", mean=0.5),
    Effect("coasting", mean=-2.0, variance=2.0),
)
# Rough starting weights, so that a single season of box scores is already useful.
FIRST_WEIGHTS = {"production": 0.4, "on_court": 0.2, "workload": 0.2, "trust": 0.4}
USUAL_THREE_POINT_RATE = 0.355
USUAL_DEVIATION = 10.8
USUAL_MARGIN_SD = 12.5
SEASONS_FOR_DEVIATION = 5
RECENT_GAMES = 300


@dataclass(frozen=True)
class ChampionSettings:
    """Chosen on the seasons to 2019. With players in the model, little is left for a team's own rating to do."""

    daily_variance: float = 0.012
    carry_over: float = 0.7
    summer_variance: float = 0.6
    trait_variance: float = 0.1
    three_point_luck: float = 0.15
    """The share of hot or cold three-point shooting that is taken off a margin before learning from it."""
    playoff_noise: float = 3.0
    """How much less a playoff game tells about the regular season."""


def with_inputs(games: pl.DataFrame, lineups: pl.DataFrame, team_box: pl.DataFrame) -> pl.DataFrame:
    """Games with every column that the filter reads. Games to come have no line-up yet, and are left at zero."""
    luck = team_box.select(
        "game_id", "team_id", three_point_luck=3 * (c("threes_made") - USUAL_THREE_POINT_RATE * c("threes_attempted"))
    )
    played = games.filter(PLAYED).select("game_id")
    luck, lineups = (table.join(played, on="game_id", how="semi") for table in (luck, lineups))
    return (
        games.hstack(circumstances(games))
        .hstack(home_minus_away(games, luck, ["three_point_luck"]))
        .join(lineups.drop("date"), on="game_id", how="left", maintain_order="left")
        .with_columns(
            c("^(expected|active)_.*$").fill_null(0.0),
            c("boxed").fill_null(False),
            home_court=(~c("neutral")).cast(pl.Float64),
            margin=c("home_score") - c("away_score"),
        )
    )


def knows_players(inputs: pl.DataFrame) -> bool:
    """Whether most recent games have player box scores, and enough of them to have seen every team's rotation."""
    return 2 * inputs.filter(PLAYED)["boxed"].tail(RECENT_GAMES).sum() > RECENT_GAMES


def filter_teams(inputs: pl.DataFrame, states_on: Iterable[date] = ()) -> Filtered:
    """The filter on results and the schedule alone."""
    return filter_margins(inputs, FilterSettings(), SCHEDULE_EFFECTS, states_on=states_on)


def filter_players(inputs: pl.DataFrame, settings: ChampionSettings, states_on: Iterable[date] = ()) -> Filtered:
    """The filter with line-ups, from the first season of box scores. It learns from who was active on the night."""
    games = inputs.filter(c("season") >= c("season").filter("boxed").min()).with_columns(
        *(c(f"active_{trait}").alias(trait) for trait in TRAITS),
        earned=c("margin") - settings.three_point_luck * c("three_point_luck"),
        noise=pl.when(c("stage") == "playoffs").then(settings.playoff_noise).otherwise(1.0),
    )
    teams = FilterSettings(
        surprise_cap=40,
        daily_variance=settings.daily_variance,
        carry_over=settings.carry_over,
        summer_variance=settings.summer_variance,
        initial_variance=8,
    )
    traits = [Effect(trait, FIRST_WEIGHTS.get(trait, 0.0), settings.trait_variance) for trait in TRAITS]
    return filter_margins(
        games, teams, [*SCHEDULE_EFFECTS, *traits], target="earned", noise="noise", states_on=states_on
    )


def day_before_margins(filtered: Filtered) -> pl.DataFrame:
    """Replace `expected`, which knew the night's line-ups, by the margin expected the day before."""
    games = filtered.games
    weights = filtered.weights[:, -len(TRAITS) :]
    surprise = games.select(c(f"active_{trait}") - c(f"expected_{trait}") for trait in TRAITS).to_numpy()
    return games.with_columns(c("expected") - (weights * surprise).sum(axis=1))


def for_win_curve(games: pl.DataFrame) -> pl.DataFrame:
    """The filter's results, all with one deviation: its own would hint at the night's line-ups."""
    return outcomes(games).select(
        "season", "date", "stage", "a_id", "b_id", "a_won", "expected", deviation=USUAL_DEVIATION
    )


def fit_win_curve(results: pl.DataFrame) -> WinCurve:
    return WinCurve.fit(results.filter(c("season") > c("season").max() - SEASONS_FOR_DEVIATION))


@dataclass(frozen=True)
class Champion:
    """The filter's belief on each of several days."""

    states: dict[date, State]
    deviation: float
    margin_sd: float
    """The spread of real margins around the forecast. Wider than `deviation`, as late fouls and benches distort it."""

    def predict(self, frame: pl.DataFrame, /) -> np.ndarray:
        """Home win chances on the latest day, from `home_id`, `away_id` and whichever effects the frame has."""
        state = self.states[max(self.states)]
        rating = dict(state.ratings.select("id", "rating").rows())
        margin = c("home_id").replace_strict(rating) - c("away_id").replace_strict(rating)
        margin += sum(weight * c(name) for name, weight in state.effects.items() if name in frame)
        return normal_cdf(frame.select(margin).to_series() / self.deviation)


def run_filter(inputs: pl.DataFrame, settings: ChampionSettings, days: Iterable[date]) -> Filtered:
    """The best filter that the data allows."""
    return filter_players(inputs, settings, days) if knows_players(inputs) else filter_teams(inputs, days)


def fit_champion(inputs: pl.DataFrame, settings: ChampionSettings, days: Iterable[date]) -> Champion:
    filtered = run_filter(inputs, settings, days)
    played = filtered.games.filter(PLAYED)
    misses = (played["margin"] - played["expected"]).tail(2500).to_numpy()
    margin_sd = float(np.sqrt(((misses**2).sum() + 50 * USUAL_MARGIN_SD**2) / (len(misses) + 50)))
    return Champion(filtered.states, USUAL_DEVIATION / fit_win_curve(for_win_curve(played)).sharpness, margin_sd)


def champion_report(model: Champion) -> Report:
    from shared.evaluation.plots import bar_chart

    effects = model.states[max(model.states)].effects
    metrics = {"home_advantage": effects["home_court"], "deviation": model.deviation, "margin_sd": model.margin_sd}
    return Report(metrics, {"weights": bar_chart("The champion's weights", effects, "Points per unit")})
