"""From what was known to what an edition publishes, one league at a time."""

from dataclasses import asdict
from datetime import date
from functools import partial

import polars as pl
from polars import DataFrame as Frame

from ncaa_assets import rankings as published
from ncaa_assets import ratings, tables
from ncaa_assets.assets.graph import graph
from ncaa_assets.brackets.picks import coin_odds, most_points, points_table
from ncaa_assets.brackets.tournament import Tournament, winners_and_losers
from ncaa_assets.champion import Champion, fit_champion
from ncaa_assets.pricing import Pricer
from ncaa_assets.seasons import POSTSEASON
from ncaa_assets.settings import ChampionSettings, EfficiencySettings, RatingSettings, ScoringSettings
from ncaa_assets.totals import team_totals
from shared.data import tables as common
from shared.data.sides import PLAYED
from shared.evaluation.tracking import Fit, Report, Tracker
from shared.evaluation.walk_forward import last_season_report
from shared.orchestration.graph import Fits
from shared.ratings.margin_model import outcomes
from shared.ratings.team_elo import EloSettings, team_elo

c = pl.col


@graph.table(tables.Elo, "ratings")
def elo(known_games: Frame, league: str, elo_settings: EloSettings) -> Frame:
    """Chronological Elo before each game, from wins and losses alone."""
    return team_elo(known_games, elo_settings).with_columns(c("home_elo", "away_elo").round(2), c("p_home").round(5))


@graph.tables("features", features=tables.Features, team_form=tables.TeamForm)
def team_ratings(
    known_games: Frame, known_teams: Frame, known_fields: Frame, as_of: date, ratings_settings: RatingSettings
) -> dict[str, Frame]:
    """The margin filter, over scores and box scores."""
    days = ratings.days_to_rate(known_games, known_fields, as_of)
    features, form = ratings.rate(known_games, known_teams, days, ratings_settings)
    return {"features": features, "team_form": form}


@graph.tables("features", scoring=common.Scoring, margin_shape=common.MarginShape)
def team_scoring(
    known_games: Frame, features: Frame, as_of: date, scoring_settings: ScoringSettings
) -> dict[str, Frame]:
    """What each team adds to a game's total, and how margins bunch."""
    return team_totals(known_games, features, as_of, scoring_settings).tables


@graph.model
def champion(features: Frame, league: str, tracker: Tracker, champion_settings: ChampionSettings) -> Fit:
    """Blends the ratings into a margin and a chance, with weights from earlier seasons."""
    seasons = features["season"].unique().sort()[:-1].tail(champion_settings.seasons + 1)  # one more for the report
    earlier = outcomes(features.filter(c("season").is_in(seasons.implode())))
    train = partial(fit_champion, settings=champion_settings)

    def report(model: Champion) -> Report:
        return last_season_report(earlier, train) | Report(tables=model.tables())

    return tracker.fit("champion", league, train, earlier, params=champion_settings, report=report)


@graph.tables("edition", field=tables.Field, field_slots=tables.FieldSlots, postseason=tables.Postseason)
def tournament_so_far(known_games: Frame, known_fields: Frame, known_slots: Frame, league: str) -> dict[str, Frame]:
    """This season's tournament, once its field is known."""
    now = c("season") == known_games["season"].max()
    return {
        "field": known_fields.filter(now),
        "field_slots": known_slots.filter(now),
        "postseason": winners_and_losers(known_games.filter(now, PLAYED, stage=POSTSEASON)),
    }


@graph.tables("edition", strengths=tables.Strengths, win_curve=tables.WinCurve, rating_history=common.RatingHistory)
def team_strengths(team_form: Frame, field: Frame, champion: Fits, league: str, as_of: date) -> dict[str, Frame]:
    """The champion's rating of each team, in each week of this season."""
    model, season = champion[league].model, team_form.filter(season=c("season").max())
    weeks = season.filter((as_of - c("date")).dt.total_days() % 7 == 0).partition_by("date")
    history = [model.strengths(week) for week in weeks]
    return {
        "strengths": Pricer(history[-1], model.curve).seeded(field).strengths,
        "win_curve": Frame([asdict(model.curve)]),
        "rating_history": pl.concat(history),
    }


@graph.table(tables.Rankings, "edition")
def rankings(
    rating_history: Frame, known_games: Frame, known_teams: Frame, league: str, efficiency_settings: EfficiencySettings
) -> Frame:
    """This season's Division I teams by rating."""
    now = c("season") == known_games["season"].max()
    return published.rankings(rating_history, known_games.filter(now), known_teams.filter(now), efficiency_settings)


@graph.table(common.Spellings, "edition")
def spellings(known_spellings: Frame, rankings: Frame) -> Frame:
    """The names that look-ups know this season's teams by."""
    return known_spellings.join(rankings, on=["league", "id"], how="semi", maintain_order="left")


@graph.table(tables.Predictions, "edition")
def predictions(
    known_games: Frame,
    rankings: Frame,
    strengths: Frame,
    win_curve: Frame,
    scoring: Frame,
    field: Frame,
    field_slots: Frame,
    postseason: Frame,
    league: str,
    as_of: date,
) -> Frame:
    """Every known game that is still to be played."""
    undated = Tournament.build(league, field, field_slots, postseason).next_games(as_of) if field.height else None
    return published.predictions(known_games, undated, rankings, Pricer.from_tables(strengths, win_curve), scoring)


@graph.chart
def bracket(strengths: Frame, win_curve: Frame, field: Frame, field_slots: Frame, postseason: Frame) -> bytes | None:
    """The picks with the most expected points."""
    if not field["meets"].count():
        return None
    from ncaa_assets.brackets.poster import Poster
    from shared.evaluation.plots import png

    league, as_of = strengths.select("league", "date").row(0)
    tournament = Tournament.build(league, field, field_slots, postseason)
    odds = tournament.line_odds(tournament.chances(Pricer.from_tables(strengths, win_curve)))
    picks = most_points(odds * points_table(tournament), coin_odds(tournament) > 0)
    return png(Poster(tournament, picks, odds).draw("The picks with the most expected points", (), str(as_of)), dpi=150)
