"""From the known matches to ratings, the champion and what an edition holds."""

from datetime import date
from functools import partial

import polars as pl

from shared.evaluation.tracking import Fit, Tracker
from shared.orchestration.graph import Fits
from shared.publishing.editions import Edition
from shared.ratings.movement import Movement, explain
from tennis_assets import settings, tables
from tennis_assets.assets.graph import graph
from tennis_assets.pricing import Prices

Frame = pl.DataFrame
SOUND = pl.col("problem").is_null()


@graph.table(tables.Elo, "ratings")
def elo(known_matches: Frame, league: str, elo_settings: settings.Elo) -> Frame:
    """The published Elo system: both players' ratings before every match played."""
    from tennis_assets.ratings.elo import elo_table

    return elo_table(known_matches, elo_settings)


@graph.tables(
    "features",
    features=tables.Features,
    fixture_features=tables.FixtureFeatures,
    match_ratings=tables.MatchRatings,
    player_features=tables.PlayerFeatures,
    serve_ratings=tables.ServeRatings,
    rivalries=tables.Rivalries,
    players=tables.Players,
    rating_history=tables.RatingHistory,
    careers=tables.Careers,
)
def player_ratings(
    known_matches: Frame,
    known_fixtures: Frame,
    league: str,
    as_of: date,
    filter_settings: settings.Filters,
    features_settings: settings.Features,
    serve_settings: settings.Serve,
    courts_settings: settings.Courts,
    sets_settings: settings.SetsByTour,
) -> dict[str, Frame]:
    """The champion's filter, through every match and on to the edition's date."""
    from tennis_assets.champion import describe, rivalries
    from tennis_assets.ratings.standings import Standings
    from tennis_assets.sets.matches import variation

    chosen = settings.Settings(filter_settings, features_settings, serve=serve_settings, courts=courts_settings)
    standings = Standings(known_matches, as_of, chosen, known_fixtures.filter(SOUND))
    described = describe(standings)
    serving = standings.serve_ratings().with_columns(described["player_features"]["doubt"])
    before = standings.week_ago.rename({"rating": "rating_week_ago"})
    return described | {
        "serve_ratings": serving.with_columns(**variation(getattr(sets_settings, league), sides=1)),
        "match_ratings": standings.by_match,
        "rivalries": rivalries(standings),
        "players": standings.players.join(before, on="id", how="left", maintain_order="left"),
        "rating_history": standings.rating_history(),
        "careers": standings.careers(),
    }


@graph.model
def champion(features: Frame, league: str, as_of: date, tracker: Tracker, champion_settings: settings.Fitting) -> Fit:
    """The weights of the features, fitted on earlier seasons."""
    from tennis_assets.champion import TRAINED_ON, report, train

    earlier = features.select(TRAINED_ON).filter(pl.col("season") < as_of.year)
    fit, describe = partial(train, fitting=champion_settings), partial(report, table=earlier, fitting=champion_settings)
    return tracker.fit("champion", league, fit, earlier, params=champion_settings, report=describe)


@graph.tables("edition", player_scores=tables.PlayerScores, head_to_head=tables.HeadToHead)
def prices(player_features: Frame, rivalries: Frame, champion: Fits, league: str) -> dict[str, Frame]:
    """The champion as plain numbers, from which any pairing can be priced."""
    from tennis_assets.champion import price_tables

    return price_tables(champion[league].model, player_features, rivalries)


@graph.tables("edition", rankings=tables.Rankings, spellings=tables.Spellings)
def player_rankings(players: Frame, league: str) -> dict[str, Frame]:
    """Active players, overall and by surface, beside the official rank."""
    from tennis_assets.names import spellings
    from tennis_assets.ratings.standings import rankings

    return {"rankings": rankings(players), "spellings": spellings(players)}


@graph.table(Movement, "edition")
def movement(
    rankings: Frame, players: Frame, known_matches: Frame, match_ratings: Frame, as_of: date, last_week: Edition | None
) -> Frame:
    """What each of the week's matches did to a ranked player's rating."""
    from tennis_assets.ratings.standings import rating_changes

    recomputed = players.select("id", rating=pl.col("rating_week_ago").round(1)).drop_nulls()
    before = last_week.table("rankings").select("id", "rating") if last_week else recomputed
    return explain(rankings, before, rating_changes(known_matches, match_ratings, players, as_of))


@graph.table(tables.Predictions, "edition")
def predictions(
    known_fixtures: Frame,
    fixture_features: Frame,
    champion: Fits,
    players: Frame,
    serve_ratings: Frame,
    league: str,
    as_of: date,
) -> Frame:
    from tennis_assets.season.fixtures import predictions

    return predictions(
        known_fixtures.filter(SOUND), fixture_features, champion[league].model, players, serve_ratings, as_of.year
    )


@graph.tables("edition", recent_matches=tables.RecentMatches, tournaments=tables.Tournaments)
def recent_events(known_matches: Frame, as_of: date) -> dict[str, Frame]:
    from tennis_assets.matches.events import tournaments
    from tennis_assets.season.fixtures import recent_matches

    return {"recent_matches": recent_matches(known_matches, as_of), "tournaments": tournaments(known_matches)}


@graph.table(tables.TitleOdds, "edition")
def title_odds(
    known_draws: Frame,
    recent_matches: Frame,
    player_scores: Frame,
    head_to_head: Frame,
    predictions: Frame,
    tournaments: Frame,
    rankings: Frame,
    players: Frame,
    league: str,
) -> Frame | None:
    from tennis_assets.season.draws import title_odds

    prices = Prices(player_scores, head_to_head, predictions, tournaments)
    return title_odds(known_draws, recent_matches, prices, rankings, dict(players.select("id", "name").rows()))
