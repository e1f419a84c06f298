"""The tennis graph. Modules that compile or fit are imported by the steps that need them."""

from collections.abc import Iterator
from datetime import date
from functools import partial

import polars as pl

from shared.data import tables as shared_tables
from shared.data.health import as_findings
from shared.evaluation.markets import fair_probability
from shared.evaluation.tracking import Fit, Tracker
from shared.orchestration.graph import Fits, Graph
from tennis_assets import SPORT, tables
from tennis_assets.settings import ByTour, Comparing, EloSettings, Fitting, Trials
from tennis_assets.sides import by_side, pairings
from tennis_assets.sources import LAYOUTS, read_games
from tennis_assets.sources.feeds import FEEDS

c = pl.col
Frame = pl.DataFrame
ELO_TRIALS = Trials(40)

graph = Graph(SPORT, LAYOUTS, FEEDS, state=["players", "player_scores", "head_to_head", "careers"])


def _tours(table: Frame, edition_dates: Frame) -> Iterator[tuple[str, date, Frame]]:
    for league, as_of in edition_dates.select("league", "as_of").rows():
        yield league, as_of, table.filter(league=league)


def _stacked(by_league: dict[str, tuple[Frame, ...]]) -> tuple[Frame, ...]:
    """Each league's tables, joined into tables of all leagues."""
    labelled = ([table.with_columns(league=pl.lit(league)) for table in own] for league, own in by_league.items())
    return tuple(pl.concat(alike) for alike in zip(*labelled, strict=True))


@graph.table(tables.RawGames, "raw")
def raw_games(source_files: Frame) -> Frame:
    """Every row of every source, as listed. A match can be here several times, and a player under several ids."""
    return read_games(source_files)


@graph.tables("clean", outcomes=tables.Outcomes, set_aside=tables.SetAside, unlinked_odds=tables.UnlinkedOdds)
def cleaned(raw_games: Frame) -> tuple[Frame, ...]:
    """All results, whatever the edition's date. They grade and date editions, and feed no rating."""
    from tennis_assets.matches.cleaning import clean, set_aside, usable
    from tennis_assets.matches.linking import link_sources

    def results(own: Frame) -> tuple[Frame, ...]:
        rows = clean(own)
        played, unlinked = link_sources(usable(rows))
        outcomes = pairings(played.filter(finish="completed"), "surface", "best_of", a_at_home=pl.lit(False))
        return outcomes, set_aside(rows), unlinked.join(own, on="listing").sort("listing")

    return _stacked({league.name: results(raw_games.filter(league=league.name)) for league in SPORT.leagues})


@graph.table(tables.Matches, "clean")
def matches(raw_games: Frame, edition_dates: Frame) -> Frame:
    """Each match known at the edition's date, once, in order of play.

    Sources are cut at the date first and linked after, so that later rows cannot change who is who.
    """
    from tennis_assets.matches.cleaning import clean, usable
    from tennis_assets.matches.linking import link_sources

    tours = _tours(raw_games, edition_dates)
    return pl.concat(
        link_sources(usable(clean(rows)).filter(c("known_on") < as_of)).matches for _, as_of, rows in tours
    )


@graph.table(shared_tables.Findings, "edition")
def findings(matches: Frame, unlinked_odds: Frame, edition_dates: Frame) -> Frame:
    """Missing weeks, odds that link to no result, and a new source whose players are not recognised."""
    from tennis_assets.matches import checks

    tours = _tours(matches, edition_dates)
    return as_findings(
        {league: checks.findings(own, unlinked_odds.filter(league=league), as_of) for league, as_of, own in tours}
    )


@graph.table(tables.Elo, "ratings")
def elo(matches: Frame, settings: EloSettings) -> Frame:
    """The published Elo system: both players' ratings before every match played."""
    from tennis_assets.ratings.elo import elo_table

    return pl.concat(elo_table(own, settings) for own in matches.partition_by("league"))


@graph.tables(
    "features",
    features=tables.Features,
    player_features=tables.PlayerFeatures,
    rivalries=tables.Rivalries,
    players=tables.Players,
    rating_history=tables.RatingHistory,
    careers=tables.Careers,
)
def rated(matches: Frame, edition_dates: Frame, settings: ByTour) -> tuple[Frame, ...]:
    """One pass of the champion's filter, through every match and on to the edition's date."""
    from tennis_assets.models.champion import describe, rivalries
    from tennis_assets.standings import Standings

    def results(standings: Standings) -> tuple[Frame, ...]:
        before = standings.week_ago.rename({"rating": "rating_week_ago"})
        players = standings.players.join(before, on="id", how="left", maintain_order="left")
        return *describe(standings), rivalries(standings), players, standings.rating_history(), standings.careers()

    tours = _tours(matches, edition_dates)
    return _stacked({league: results(Standings(own, as_of, getattr(settings, league))) for league, as_of, own in tours})


@graph.model
def champion(features: Frame, edition_dates: Frame, tracker: Tracker, settings: Fitting) -> list[Fit]:
    """The weights of the features, fitted on earlier seasons."""
    from tennis_assets.models.champion import report, train

    fits = []
    for league, as_of, own in _tours(features, edition_dates):
        earlier = own.filter(c("season") < as_of.year)
        fit, describe = partial(train, fitting=settings), partial(report, table=earlier)
        fits.append(tracker.fit("champion", league, fit, earlier, params=settings, report=describe))
    return fits


@graph.tables("edition", player_scores=tables.PlayerScores, head_to_head=tables.HeadToHead)
def prices(player_features: Frame, rivalries: Frame, champion: Fits) -> tuple[Frame, ...]:
    """The champion as plain numbers, from which any pairing can be priced."""
    from tennis_assets.models.champion import price_tables

    return _stacked(
        {
            league: price_tables(fit.model, player_features.filter(league=league), rivalries.filter(league=league))
            for league, fit in champion.items()
        }
    )


@graph.tables("edition", rankings=tables.Rankings, spellings=tables.Spellings)
def ranked(players: Frame) -> tuple[Frame, ...]:
    """Active players, overall and by surface, beside the official rank."""
    from tennis_assets.standings import rankings, spellings

    return _stacked({own["league"][0]: (rankings(own), spellings(own)) for own in players.partition_by("league")})


@graph.table(shared_tables.Market, "backtest")
def market(matches: Frame) -> Frame:
    """The odds of completed matches, without the bookmaker's margin."""
    priced = pairings(matches.filter(finish="completed").drop_nulls("winner_odds"), **by_side("odds"))
    return priced.with_columns(a_price="a_odds", b_price="b_odds", p_market=fair_probability(c("a_odds"), c("b_odds")))


@graph.table(tables.EloFeatures, "backtest")
def elo_features(matches: Frame, tracker: Tracker, settings: Trials = ELO_TRIALS) -> Frame:
    """The published method's features, with Elo's settings tuned on the development seasons."""
    from tennis_assets.models.comparison import tuned_elo
    from tennis_assets.models.elo_features import elo_feature_table

    return pl.concat(
        elo_feature_table(own, tuned_elo(tracker, own["league"][0], own, settings.trials))
        for own in matches.partition_by("league")
    )


@graph.table(shared_tables.Backtest, "backtest")
def backtest(features: Frame, elo_features: Frame, tracker: Tracker, settings: Comparing) -> Frame:
    """Every model's forecasts of the main-tour matches after the development seasons."""
    from tennis_assets.models.comparison import Comparison

    found = [shared_tables.Backtest.create_empty()]
    for (league,), own in elo_features.group_by("league", maintain_order=True):
        comparison = Comparison(tracker, league, features.filter(league=league), own, settings.trials)
        found += map(shared_tables.Backtest.cast, comparison.rows(settings.champion))
    return pl.concat(found)


@graph.table(tables.Staking, "backtest")
def staking(backtest: Frame, market: Frame, elo_features: Frame) -> Frame:
    """What the published staking rule would have returned with each model."""
    from tennis_assets.models.staking import staking

    return pl.DataFrame(staking(backtest, market, elo_features), tables.Staking.create_empty().schema)
