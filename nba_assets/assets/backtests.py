"""The back-tests, which only `pressbox backtest` runs."""

from functools import partial

import polars as pl

from nba_assets.assets.wiring import LEAGUE, graph, in_league
from nba_assets.champion import ChampionSettings, with_inputs
from nba_assets.players.roster import PlayerData
from nba_assets.sources import plain
from nba_assets.tables import inputs, outputs
from shared.data import tables
from shared.evaluation.lines import market_forecasts
from shared.evaluation.tracking import Tracker
from shared.parallel import fan_out

FROZEN_SEASONS = 12
SPREAD_SD = 11.8


def without_reports(player_form: pl.DataFrame, attendance: pl.DataFrame) -> PlayerData:
    """Injury reports and rosters are not archived, so no past forecast has them."""
    return PlayerData(player_form, attendance, inputs.InjuryReports.create_empty(), inputs.RosterLists.create_empty())


@graph.table(tables.Market, "backtest")
def market(source_files: pl.DataFrame, games: pl.DataFrame, outcomes: pl.DataFrame) -> pl.DataFrame:
    """The market's chances, for comparison only."""
    return market_forecasts(plain.lines(source_files, games), outcomes, SPREAD_SD)


@graph.table(tables.Backtest, "backtest")
def backtest(
    elo: pl.DataFrame,
    features: pl.DataFrame,
    lineups: pl.DataFrame,
    team_box: pl.DataFrame,
    player_form: pl.DataFrame,
    attendance: pl.DataFrame,
    tracker: Tracker,
    settings: ChampionSettings,
) -> pl.DataFrame:
    """Regular seasons as forecast by Elo, the filters, the Elastic model and the classifiers."""
    from nba_assets import backtest as models

    forecasts = [
        *models.ratings(tracker, with_inputs(elo, lineups, team_box), settings),
        *models.elastic(tracker, elo, without_reports(player_form, attendance)),
        *models.study(tracker, features),
    ]
    rows = pl.concat(forecasts, how="diagonal_relaxed")
    if rows.height:
        tracker.log("comparison", LEAGUE, models.comparison(rows), rows)
    return rows


@graph.tables("backtest", frozen_backtest=outputs.FrozenBacktest, win_ranges=outputs.WinRanges)
def frozen_dates(
    games: pl.DataFrame,
    lineups: pl.DataFrame,
    team_box: pl.DataFrame,
    player_form: pl.DataFrame,
    attendance: pl.DataFrame,
    tracker: Tracker,
) -> tuple[pl.DataFrame, ...]:
    from nba_assets import frozen

    history = frozen.History(games, lineups, team_box, without_reports(player_form, attendance))
    seasons = fan_out(
        partial(frozen.freeze_season, history), history.finished_seasons()[-FROZEN_SEASONS:], prefer="threads"
    )
    if not seasons:
        return outputs.FrozenBacktest.create_empty(), outputs.WinRanges.create_empty()
    graded, ranges = (pl.concat(parts) for parts in zip(*seasons, strict=True))
    for (name,), rows in graded.partition_by("model", as_dict=True).items():
        tracker.log(f"frozen {name}", LEAGUE, frozen.frozen_report(rows), rows)
    tracker.log("win ranges", LEAGUE, frozen.coverage_report(ranges), ranges)
    return in_league(graded, ranges)
