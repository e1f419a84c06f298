"""The champion, and what an edition publishes from it."""

from dataclasses import dataclass

import polars as pl

from nba_assets.assets.wiring import LEAGUE, graph, in_league
from nba_assets.champion import ChampionSettings, champion_report, fit_champion, with_inputs
from nba_assets.franchises import teams
from nba_assets.outlook import Doubt, history_days, outlook, rating_history
from nba_assets.players.roster import PlayerData
from nba_assets.season.table import power_rankings, season_odds
from nba_assets.sources.plain import spellings
from nba_assets.tables import outputs
from shared.data import tables
from shared.data.sides import PLAYED
from shared.evaluation.tracking import Fit, Tracker
from shared.orchestration.graph import Fits

c = pl.col


@dataclass(frozen=True)
class Simulation:
    simulations: int = 20_000
    seed: int = 0


@graph.model
def champion(
    elo: pl.DataFrame,
    lineups: pl.DataFrame,
    team_box: pl.DataFrame,
    edition_dates: pl.DataFrame,
    tracker: Tracker,
    settings: ChampionSettings,
) -> list[Fit]:
    """A Kalman filter on margins, over the teams, the schedule and the traits of those who play."""
    days = history_days(elo, edition_dates["as_of"].item())
    return [
        tracker.fit(
            "champion",
            LEAGUE,
            lambda inputs: fit_champion(inputs, settings, days),
            with_inputs(elo, lineups, team_box),
            params={"filter": settings, "as_of": days[-1]},
            report=champion_report,
        )
    ]


@graph.tables(
    "edition",
    team_ratings=outputs.TeamRatings,
    rosters=outputs.Rosters,
    player_values=outputs.PlayerValues,
    season_games=outputs.SeasonGames,
    predictions=tables.Predictions,
    rating_history=tables.RatingHistory,
    spellings=tables.Spellings,
)
def forecast(
    champion: Fits,
    elo: pl.DataFrame,
    player_form: pl.DataFrame,
    attendance: pl.DataFrame,
    injury_reports: pl.DataFrame,
    roster_lists: pl.DataFrame,
    edition_dates: pl.DataFrame,
    settings: Doubt,
) -> tuple[pl.DataFrame, ...]:
    """The champion's forecast of every game to come, its weekly ratings, and the names that teams go by."""
    as_of, model = edition_dates["as_of"].item(), champion[LEAGUE].model
    data = PlayerData(player_form, attendance, injury_reports, roster_lists).known_on(as_of)
    current = teams(elo).filter(season=elo["season"][-1])
    view = outlook(model, data, elo, current, as_of, settings)
    values = view.players.filter(c("value") != 0).join(current.select("team_id", "team"), on="team_id")
    names = pl.DataFrame(spellings(elo), ["id", "spelling"], orient="row")
    return in_league(
        view.teams,
        view.players,
        values.filter((c("projected_minutes") >= 3) | c("status").is_not_null()).sort(
            "above_average", "player_id", descending=True
        ),
        view.games,
        view.games.filter(~PLAYED),
        rating_history(model, data, elo, current),
        names.filter(c("id").is_in(current["team_id"].implode())),
    )


@graph.table(outputs.TitleOdds, "edition")
def title_odds(team_ratings: pl.DataFrame, season_games: pl.DataFrame, settings: Simulation) -> pl.DataFrame:
    """Win ranges, and the odds of each seed and round, from simulating the rest of the season."""
    return season_odds(team_ratings, season_games, settings.simulations, settings.seed)


@graph.table(outputs.Rankings, "edition")
def rankings(rating_history: pl.DataFrame, title_odds: pl.DataFrame, elastic_rankings: pl.DataFrame) -> pl.DataFrame:
    """The champion's power ranking, beside the projected record and the Elastic rank."""
    return power_rankings(rating_history, title_odds, elastic_rankings)
