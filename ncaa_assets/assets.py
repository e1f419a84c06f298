"""College basketball's assets. Most steps do the same to each league in turn."""

from collections.abc import Iterable
from dataclasses import asdict
from datetime import timedelta
from functools import partial

import dataframely as dy
import polars as pl

from ncaa_assets import SPORT, checks, cleaning, known, linking, ratings, tables
from ncaa_assets import rankings as published
from ncaa_assets.brackets.picks import coin_odds, most_points, points_table
from ncaa_assets.brackets.tournament import Tournament, winners_and_losers
from ncaa_assets.champion import Champion, ChampionSettings, fit_champion
from ncaa_assets.fields import choose_fields
from ncaa_assets.pricing import Pricer
from ncaa_assets.records import season_records
from ncaa_assets.seasons import POSTSEASON
from ncaa_assets.sources.combined import FEEDS, LAYOUTS, read_sources
from shared.data import plain
from shared.data import tables as common
from shared.data.health import as_findings
from shared.evaluation.tracking import Fit, Report, Tracker
from shared.evaluation.walk_forward import forecast_report
from shared.orchestration.graph import Fits, Graph
from shared.ratings import margin_model
from shared.ratings.team_elo import EloSettings, team_elo

c = pl.col
Frame = pl.DataFrame
graph = Graph(SPORT, LAYOUTS, FEEDS, state=["strengths", "win_curve", "field", "slots", "postseason"])
COLLEGE_ELO = EloSettings(k=50, home_advantage=80, carry_over=0.9)


def _stacked(schema: type[dy.Schema], parts: Iterable[Frame]) -> Frame:
    return pl.concat([schema.create_empty(), *map(schema.cast, parts)])


def _by_league(table: Frame) -> list[tuple[str, Frame]]:
    return [(str(league), rows) for (league,), rows in table.group_by("league", maintain_order=True)]


def _this_season(table: Frame, games: Frame) -> Frame:
    latest = games.group_by("league").agg(c("season").max())
    return table.join(latest, on=["league", "season"], how="semi", maintain_order="left")


@graph.tables(
    "raw",
    raw_games=tables.RawGames,
    raw_teams=tables.RawTeams,
    raw_spellings=tables.RawSpellings,
    raw_fields=tables.RawFields,
    slots=tables.Slots,
)
def read_files(source_files: Frame) -> tuple[Frame, ...]:
    """Every source's rows."""
    return read_sources(source_files)


@graph.tables(
    "clean",
    games=tables.Games,
    teams=tables.Teams,
    all_spellings=tables.AllSpellings,
    fields=tables.Fields,
    outcomes=common.Outcomes,
    set_aside=common.SetAside,
)
def cleaned(raw_games: Frame, raw_teams: Frame, raw_spellings: Frame, raw_fields: Frame) -> tuple[Frame, ...]:
    """Every Division I result once, with teams linked across sources, and the rows left out, with reasons."""
    links, spellings = linking.link(raw_games, raw_teams, raw_spellings)
    teams = linking.merge_teams(raw_teams, links, raw_games)
    fields = choose_fields(raw_fields, links, teams, spellings)
    games, set_aside = cleaning.clean_games(raw_games, links, teams, fields)
    return games, teams, spellings, fields, margin_model.outcomes(games), set_aside


@graph.tables(
    "clean",
    known_games=tables.KnownGames,
    known_fields=tables.KnownFields,
    field=tables.Field,
    postseason=tables.Postseason,
)
def cut(games: Frame, teams: Frame, fields: Frame, edition_dates: Frame) -> tuple[Frame, ...]:
    """What was known at each league's edition date. No later step reads `games` or `fields`."""
    games = known.known_games(games, teams, edition_dates)
    fields = known.known_fields(fields, games, edition_dates)
    fields = fields.join(teams, on=["league", "season", "id"], how="left", maintain_order="left")
    results = _this_season(games, games).filter(c("home_score").is_not_null(), stage=POSTSEASON)
    return games, fields, _this_season(fields, games), winners_and_losers(results)


@graph.table(common.Findings, "edition")
def findings(known_games: Frame, field: Frame, edition_dates: Frame) -> Frame:
    """Missing days, seasons and box scores, and what the bracket still lacks."""
    found = {
        league: checks.examine(known_games.filter(league=league), field.filter(league=league), as_of)
        for league, as_of in edition_dates.select("league", "as_of").rows()
    }
    return as_findings(found)


@graph.table(tables.Elo, "ratings")
def elo(known_games: Frame, settings: EloSettings = COLLEGE_ELO) -> Frame:
    """Chronological Elo before each game, from wins and losses alone."""
    return pl.concat(team_elo(games, settings) for _, games in _by_league(known_games))


@graph.tables("features", features=tables.Features, team_form=tables.TeamForm)
def rated(
    known_games: Frame, teams: Frame, known_fields: Frame, edition_dates: Frame, settings: ratings.RatingSettings
) -> tuple[Frame, Frame]:
    """The margin filter, over scores and box scores."""
    parts = []
    for league, as_of in edition_dates.select("league", "as_of").rows():
        games = known_games.filter(league=league)
        sundays = known_fields.filter(league=league).select("selection_sunday", "season").unique().rows()
        days = {sunday + timedelta(days=1): season for sunday, season in sundays if sunday < as_of}
        days |= dict.fromkeys(published.weeks_to_rate(games, as_of), games["season"][-1])
        parts.append(ratings.rate(games, teams.filter(league=league), days, settings))
    return pl.concat(features for features, _ in parts), pl.concat(form for _, form in parts)


@graph.model
def champion(features: Frame, tracker: Tracker, settings: ChampionSettings) -> list[Fit]:
    """Blends the ratings into a margin and a chance, with weights from earlier seasons."""
    fits = []
    for league, games in _by_league(features):
        earlier = margin_model.outcomes(games.filter(c("season") < c("season").max()))
        train, report = partial(fit_champion, settings=settings), partial(_report, earlier)
        fits.append(tracker.fit("champion", league, train, earlier, params=settings, report=report))
    return fits


def _report(games: Frame, model: Champion) -> Report:
    return (forecast_report(games, model.predict(games)) if games.height else Report()) | Report(tables=model.tables())


@graph.tables("edition", strengths=tables.Strengths, win_curve=tables.WinCurve, rating_history=common.RatingHistory)
def blended(
    team_form: Frame, known_games: Frame, field: Frame, edition_dates: Frame, champion: Fits
) -> tuple[Frame, ...]:
    """The champion's rating of each team, in each week of this season."""
    history, curves = [], []
    for league, as_of in edition_dates.select("league", "as_of").rows():
        model = champion[league].model
        curves.append({"league": league, **asdict(model.curve)})
        for week in published.weeks_to_rate(known_games.filter(league=league), as_of):
            history.append(model.strengths(team_form.filter(league=league, date=week)))
    now = pl.concat(history).filter(date=c("date").max().over("league"))
    seeds = field.select("league", "id", "seed")
    return now.join(seeds, on=["league", "id"], how="left", maintain_order="left"), Frame(curves), pl.concat(history)


@graph.tables("edition", rankings=tables.Rankings, spellings=common.Spellings)
def ranked(rating_history: Frame, known_games: Frame, teams: Frame, all_spellings: Frame) -> tuple[Frame, Frame]:
    """This season's Division I teams by rating, and the names that look-ups know them by."""
    games, teams = _this_season(known_games, known_games), _this_season(teams, known_games)
    table = pl.concat(
        published.rankings(history, games.filter(league=league), teams.filter(league=league))
        for league, history in _by_league(rating_history)
    )
    return table, all_spellings.join(table, on=["league", "id"], how="semi", maintain_order="left")


@graph.tables("edition", predictions=tables.Predictions, title_odds=tables.TitleOdds)
def forecast(
    known_games: Frame,
    rankings: Frame,
    strengths: Frame,
    win_curve: Frame,
    field: Frame,
    slots: Frame,
    postseason: Frame,
    edition_dates: Frame,
) -> tuple[Frame, Frame]:
    """Every known game that is still to be played, and the tournament's exact odds once its field is known."""
    games, odds = [], []
    for league, as_of in edition_dates.select("league", "as_of").rows():
        own = partial(Frame.filter, league=league)
        pricer, undated = Pricer.from_tables(own(strengths), own(win_curve)), None
        if own(field).height:
            tournament = Tournament.build(league, own(field), own(slots), own(postseason))
            odds.append(tournament.odds(pricer).with_columns(league=pl.lit(league)))
            undated = tournament.next_games(as_of)
        ahead = published.predictions(own(known_games), undated, own(rankings), pricer)
        games.append(ahead.with_columns(league=pl.lit(league)))
    return pl.concat(games), _stacked(tables.TitleOdds, odds)


@graph.chart
def bracket(strengths: Frame, win_curve: Frame, field: Frame, slots: Frame, postseason: Frame) -> bytes | None:
    """The picks with the most expected points."""
    if not field["meets"].count():
        return None
    from ncaa_assets.brackets.poster import Poster
    from shared.evaluation.plots import png

    league, as_of = strengths.select("league", "date").row(0)
    tournament = Tournament.build(league, field, slots, postseason)
    odds = tournament.line_odds(tournament.chances(Pricer.from_tables(strengths, win_curve)))
    picks = most_points(odds * points_table(tournament), coin_odds(tournament) > 0)
    return png(Poster(tournament, picks, odds).draw("The picks with the most expected points", (), str(as_of)), dpi=150)


@graph.table(tables.SelectionStats, "backtest")
def selection_stats(known_games: Frame) -> Frame:
    """The write-up's statistics for each team, as of Selection Sunday."""
    return season_records(known_games.filter(c("stage") != POSTSEASON).drop_nulls("home_score"))


@graph.table(common.Backtest, "backtest")
def backtest(
    features: Frame, elo: Frame, selection_stats: Frame, tracker: Tracker, settings: ChampionSettings
) -> Frame:
    """Each season's games, forecast by models fitted on earlier seasons. The write-up's forecast only tournaments."""
    from ncaa_assets.backtests.forecasts import forecasts

    return pl.concat(
        forecasts(tracker, games, elo.filter(league=league), selection_stats.filter(league=league), settings)
        for league, games in _by_league(features)
    )


@graph.table(tables.CrossValidation, "backtest")
def cross_validation(features: Frame, selection_stats: Frame, tracker: Tracker) -> Frame:
    """The write-up's 10-fold cross-validation, and its feature density plots."""
    from ncaa_assets.backtests.forecasts import ten_fold_scores, tournament_games

    scores = [
        score
        for league, games in _by_league(features)
        for score in ten_fold_scores(tracker, league, tournament_games(games, selection_stats.filter(league=league)))
    ]
    return Frame(scores, tables.CrossValidation.create_empty().schema)


@graph.tables("backtest", bracket_picks=tables.BracketPicks, bracket_scores=tables.BracketScores)
def past_brackets(
    features: Frame,
    team_form: Frame,
    selection_stats: Frame,
    known_fields: Frame,
    slots: Frame,
    tracker: Tracker,
    settings: ChampionSettings,
) -> tuple[Frame, Frame]:
    """Each model's bracket for each tournament."""
    from ncaa_assets.backtests.brackets import History, fill_and_score

    parts = []
    for league, games in _by_league(features):
        own = partial(Frame.filter, league=league)
        history = History(league, games, own(team_form), own(selection_stats), own(known_fields), own(slots), settings)
        parts.append(fill_and_score(tracker, history))
    return pl.concat(picks for picks, _ in parts), pl.concat(scores for _, scores in parts)


@graph.table(common.Market, "backtest")
def market(source_files: Frame, outcomes: Frame, all_spellings: Frame) -> Frame:
    """The market's chance in each game that a file of odds prices. It is never an input to a model."""
    from ncaa_assets.backtests.market import priced_games

    return priced_games(plain.read_odds(source_files), outcomes, all_spellings)
