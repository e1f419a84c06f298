"""Back-tests from a frozen date: how well was the rest of a season foreseen?"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial

import polars as pl

from nba_assets import NBA, known, ratings
from nba_assets.champion import fit_champion, with_inputs
from nba_assets.elastic import archetypes, model
from nba_assets.elastic.features import elastic_features
from nba_assets.franchises import teams
from nba_assets.players.roster import PlayerData, roster
from nba_assets.season.table import season_odds, with_records
from nba_assets.settings import OutlookSettings, Settings, SimulationSettings
from nba_assets.tables.players import InjuryReports, RosterLists
from shared.data.sides import PLAYED
from shared.evaluation.metrics import scores
from shared.evaluation.tracking import Report, Tracker
from shared.parallel import fan_out
from shared.ratings.margin_model import outcomes
from shared.ratings.team_elo import team_elo

c = pl.col
SEASONS = 12
FROZEN_DAYS_IN = 24  # 20 November in 2015, the date of the Elastic write-up's own back-test
WRITE_UP_SEASON = 2016
CHECKPOINTS = (0, FROZEN_DAYS_IN, 80, 130)
SIMULATIONS = SimulationSettings(2_000)


@dataclass(frozen=True)
class History:
    games: pl.DataFrame
    lineups: pl.DataFrame
    form: pl.DataFrame
    attendance: pl.DataFrame
    settings: Settings

    def finished_seasons(self) -> list[int]:
        """Those whose regular season is over, and that have an earlier one to learn from."""
        regular = self.games.filter(c("season") > c("season").min(), stage="regular")
        return sorted(set(regular["season"]) - set(regular.filter(~PLAYED)["season"]))

    def day(self, season: int, days_in: int) -> date:
        return self.games.filter(season=season)["date"][0] + timedelta(days_in)

    def known_on(self, season: int, day: date) -> tuple[pl.DataFrame, pl.DataFrame]:
        """The games and the players. Injury reports and rosters are not archived, so no past forecast has them."""
        games = known.known_games(self.games.filter(c("season") <= season), day)
        data = PlayerData(
            known.before(self.form, day), self.attendance, InjuryReports.create_empty(), RosterLists.create_empty()
        )
        return games, roster(data, games, day)

    def champion_on(self, season: int, day: date) -> Callable[[OutlookSettings], list[pl.DataFrame]]:
        """Gives the teams, the season's games and the playoff ratings, as that day's edition would have had them."""
        games, squads = self.known_on(season, day)
        champion = fit_champion(with_inputs(games, known.before(self.lineups, day)), self.settings.champion, [day])

        def forecast(settings: OutlookSettings) -> list[pl.DataFrame]:
            players = ratings.player_ratings(champion, squads, settings)
            return list(ratings.outlook(champion, players, games, day, settings).values())

        return forecast

    def elastic_forecasts(self, season: int, day: date) -> pl.DataFrame:
        (games, players), form = self.known_on(season, day), known.known_form(self.form, day)
        kinds = archetypes.fit_archetypes(archetypes.training_rows(form, season))
        features = elastic_features(team_elo(games, self.settings.elo), form, self.attendance, kinds, players)
        return model.forecasts(model.fit_elastic(model.training_games(features), self.settings.elastic), features)


def freeze(tracker: Tracker, history: History) -> dict[str, pl.DataFrame] | None:
    seasons = fan_out(partial(freeze_season, history), history.finished_seasons()[-SEASONS:], prefer="threads")
    if not seasons:
        return None
    graded, ranges = (pl.concat(parts) for parts in zip(*seasons, strict=True))
    for (name,), rows in graded.partition_by("model", as_dict=True).items():
        tracker.log(f"frozen {name}", NBA.name, frozen_report(rows), rows, params=history.settings)
    tracker.log("win ranges", NBA.name, coverage_report(ranges), ranges, params=history.settings)
    return {"frozen_backtest": graded, "win_ranges": ranges}


def freeze_season(history: History, season: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Both models' forecasts from the frozen date, and the win ranges from each checkpoint before the season's end."""
    regular = history.games.filter(season=season, stage="regular")
    final = with_records(teams(regular), regular).select("team_id", final_wins="wins")
    days = {days_in: day for days_in in CHECKPOINTS if (day := history.day(season, days_in)) <= regular["date"][-1]}
    views = {days_in: history.champion_on(season, day)(history.settings.outlook) for days_in, day in days.items()}
    ranges = pl.concat(
        season_odds(clubs, games, later, SIMULATIONS)["title_odds"].with_columns(days_in=days_in)
        for days_in, (clubs, games, later) in views.items()
    ).join(final, on="team_id", maintain_order="left")

    days_in = FROZEN_DAYS_IN if FROZEN_DAYS_IN in days else 0
    forecasts = {
        "champion": views[days_in][1].filter(~PLAYED),
        "elastic": history.elastic_forecasts(season, days[days_in]),
    }
    graded = pl.concat(
        outcomes(regular)
        .join(games.select("game_id", p_a="home_team_prob_win"), on="game_id", maintain_order="left")
        .with_columns(model=pl.lit(name), as_of=days[days_in])
        for name, games in forecasts.items()
    )
    return graded, ranges.with_columns(inside=c("final_wins").is_between("wins_low", "wins_high"))


def by_team(graded: pl.DataFrame) -> pl.DataFrame:
    """Each team's predicted and actual rank over the games forecast, and how often its games were called right."""
    right = (c("p_a") >= 0.5) == c("a_won")
    home = graded.select(team="home_team", chance="p_a", won="a_won", right=right)
    away = graded.select(team="away_team", chance=1 - c("p_a"), won=~c("a_won"), right=right)
    return (
        home.vstack(away)
        .group_by("team")
        .agg(c("chance", "won").mean(), accuracy=c("right").mean())
        .sort("accuracy", "team", descending=[True, False])
        .select(
            "team",
            "accuracy",
            predicted_rank=c("chance").rank("ordinal", descending=True),
            actual_rank=c("won").rank("ordinal", descending=True),
        )
    )


def frozen_report(graded: pl.DataFrame) -> Report:
    """One model's scores over all seasons, with charts of the write-up's season or else the latest."""
    from shared.evaluation.plots import chart, png
    from shared.evaluation.quick_plots import COLOURS, MUTED, bar_chart

    season = WRITE_UP_SEASON if WRITE_UP_SEASON in graded["season"] else graded["season"][-1]
    shown = graded.filter(season=season)
    table, title = by_team(shown), f"{shown['model'][0].capitalize()}, frozen on {shown['as_of'][0]}"
    axes = chart(f"{title}: ranks over the rest of the season", "Predicted rank", "Actual rank", size=(8, 7))
    axes.plot([1, table.height], [1, table.height], color=MUTED, linewidth=0.8, linestyle="--")
    axes.scatter(table["predicted_rank"], table["actual_rank"], color=COLOURS[0], s=18)
    for team, _, predicted, actual in table.rows():
        axes.annotate(team.split()[-1], (predicted, actual), xytext=(4, -3), textcoords="offset points", fontsize=8)
    axes.set_xlim(0, table.height + 4)
    accuracy = bar_chart(
        f"{title}: accuracy by team", dict(table.select("team", "accuracy").rows()), "Share of games called right"
    )
    metrics = scores(graded["p_a"], graded["a_won"]) | {
        f"log_loss_{season}": scores(shown["p_a"], shown["a_won"])["log_loss"]
    }
    return Report(
        metrics, {"predicted_against_actual_rank": png(axes), "accuracy_by_team": accuracy}, {"by_team": table}
    )


def coverage_report(ranges: pl.DataFrame) -> Report:
    by_day = ranges.group_by("days_in").agg(c("inside").mean()).sort("days_in").rows()
    return Report(
        {"coverage": float(ranges["inside"].sum()) / ranges.height}
        | {f"coverage_day_{day}": share for day, share in by_day}
    )
