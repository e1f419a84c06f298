"""The tables that every sport has. A sport subclasses these to add its own columns."""

from collections.abc import Iterable, Mapping
from typing import Any

import dataframely as dy


def family(columns: Mapping[str, dy.Column]) -> Any:
    """A schema to inherit from, for columns that are alike, and so are not written out one by one."""
    return type("Family", (dy.Schema,), dict(columns))


def alike(names: Iterable[str], kind: Any, description: str, **options: Any) -> Any:
    """A `family` whose columns differ only in name. `{}` in the description stands for each one's, in words."""
    return family({name: kind(description=description.format(name.replace("_", " ")), **options) for name in names})


class SourceFiles(dy.Schema):
    name = dy.String(primary_key=True, description="The file's path within its folder, feed or inbox, and its tab.")
    league = dy.String(nullable=True, description="For a league of one's own, the folder that the file is in.")
    tab = dy.String(nullable=True, description="The tab, in a workbook that has several.")
    layout = dy.String(nullable=True, description="The layout that its columns match. Null if none does.")
    note = dy.String(nullable=True, description="Why it has no layout.")
    rows = dy.Int64(nullable=True, description="Its last row, if it is a table and has no layout.")
    sha256 = dy.String(description="The hash of its content.")
    saved_on = dy.Date(description="The day that it was last saved, which dates a report that carries no date.")
    cache = dy.String(nullable=True, description="Where its rows are kept once they have been read.")
    path = dy.String(description="The copy kept in the home, which is the one read.")


class ByLeague(dy.Schema):
    league = dy.String(description="The league's short name.")


class Fixture(ByLeague):
    date = dy.Date(description="The game's US Eastern day.")
    home_id = dy.String(description="The home team's id.")
    away_id = dy.String(description="The away team's id.")
    home_team = dy.String(description="The home team, if only in name.")
    away_team = dy.String(description="The away team.")
    neutral = dy.Bool(description="Whether the ground is neutral.")


class TeamGames(Fixture):
    season = dy.Int32(description="The season.")
    home_score = dy.Int32(nullable=True, min=0, description="The home team's score. Null until it is known.")
    away_score = dy.Int32(nullable=True, min=0, description="The away team's score.")


class Pairing(ByLeague):
    date = dy.Date(description="The game's US Eastern day or, where that is unknown, the latest that it could be.")
    event_id = dy.String(nullable=True, description="The tournament, in sports whose games are found by it.")
    a_id = dy.String(description="Side a: the home side where there is one, and never simply the winner.")
    b_id = dy.String(description="Side b.")


class Outcomes(Pairing):
    season = dy.Int32(description="The season.")
    a_at_home = dy.Bool(description="Whether side a played at home.")
    a_score = dy.Int32(nullable=True, description="Side a's score, in a team sport.")
    b_score = dy.Int32(nullable=True, description="Side b's.")
    start_time = dy.Datetime(nullable=True, time_zone="UTC", description="When the game began, if known.")
    a_won = dy.Bool(description="Whether side a won.")


class Backtest(Pairing):
    model = dy.String(description="The model. Editions publish `champion`.")
    season = dy.Int32(description="The season.")
    p_a = dy.Float64(min=0, max=1, description="The out-of-sample chance that side a wins.")
    a_won = dy.Bool(description="Whether side a won.")
    total = dy.Float64(nullable=True, description="The points expected of both sides, where the model has a view.")


class Market(Pairing):
    p_market = dy.Float64(min=0, max=1, description="The market's chance for side a, without its margin.")
    a_price = dy.Float64(nullable=True, min=1, description="Decimal odds on side a. Null with only a spread.")
    b_price = dy.Float64(nullable=True, min=1, description="Decimal odds on side b.")


class MarketLines(ByLeague):
    date = dy.Date(description="The game's US Eastern day.")
    home_id = dy.String(description="The side that the line calls home.")
    away_id = dy.String(description="The other side.")
    home_spread = dy.Float64(nullable=True, description="Negative where the home side is favoured.")
    home_price = dy.Float64(nullable=True, description="Decimal odds on the home side.")
    away_price = dy.Float64(nullable=True, description="Decimal odds on the away side.")
    total = dy.Float64(nullable=True, description="The line on both sides' points.")


class Traced(dy.Schema):
    """A clean table with these columns is proof that its rows were used."""

    file = dy.String(description="The source file.")
    row = dy.Int64(description="The row in that file.")


class SetAside(ByLeague):
    league = dy.String(nullable=True, description="The league. Null for a file that was not read.")
    date = dy.Date(nullable=True, description="The game's day, where it could be read.")
    file = dy.String(nullable=True, description="The source file.")
    row = dy.Int64(nullable=True, description="The row in that file.")
    item = dy.String(description="What was left out, in words.")
    reason = dy.String(description="Why.")
    loses_result = dy.Bool(description="Whether a real result is now missing, unlike with a duplicate or exhibition.")


class Findings(ByLeague):
    check = dy.String(description="The check that found something.")
    blocks = dy.Bool(description="Whether this stops the league's edition.")
    detail = dy.String(description="What it found.")


class EditionDates(ByLeague):
    as_of = dy.Date(description="The edition's date. It uses results from before this day.")
    data_through = dy.Date(description="The day of the newest result used.")


class Rankings(ByLeague):
    rank = dy.Int32(min=1, description="The place by rating, with ties broken by id.")
    previous_rank = dy.Int32(nullable=True, description="The rank as of seven days earlier.")
    movement = dy.Int32(nullable=True, description="Places gained since then.")
    id = dy.String(description="The source's id.")
    name = dy.String(description="The team or player.")
    rating = dy.Float64(description="The champion's rating.")


class Predictions(Fixture):
    home_team_prob_win = dy.Float64(min=0, max=1, description="The champion's chance of a home win.")
    home_margin = dy.Float64(nullable=True, description="The expected home margin, in points.")


class ScorePredictions(Predictions):
    home_points = dy.Float64(nullable=True, min=0, description="The home team's expected score.")
    away_points = dy.Float64(nullable=True, min=0, description="The away team's.")
    total = dy.Float64(nullable=True, min=0, description="Their sum.")
    total_sd = dy.Float64(nullable=True, description="The standard deviation of the total around that.")
    start_time = dy.Datetime(nullable=True, time_zone="UTC", description="When the game is due to start, if known.")


class Scoring(ByLeague):
    id = dy.String(description="The team.")
    scoring = dy.Float64(description="Its part of a game's total: the two sides' parts add up to it.")
    possessions = dy.Float64(nullable=True, description="Its part of a game's possessions, where they are counted.")
    mismatch = dy.Float64(description="What each squared point of expected margin adds to any total.")
    postseason = dy.Float64(description="What the post-season adds.")
    dispersion = dy.Float64(description="The variance of a total, for each point expected.")


class MarginShape(ByLeague):
    margin = dy.Int32(min=1, description="A winning margin.")
    weight = dy.Float64(min=0, description="How many times as often it happens as a normal curve says.")


class RatingHistory(ByLeague):
    id = dy.String(description="The team or player.")
    date = dy.Date(description="The rating is as of the start of this day.")
    rating = dy.Float64(description="The rating, on the scale of the rankings.")


class TitleOdds(ByLeague):
    id = dy.String(description="The team or player.")
    name = dy.String(description="Its name.")


class Spellings(ByLeague):
    id = dy.String(description="The team or player.")
    spelling = dy.String(description="A name that users and bookmakers call it by. Its own name comes first.")


class Models(ByLeague):
    model = dy.String(description="The model's name.")
    mlflow_run = dy.String(description="The MLflow run that holds it.")
    data_hash = dy.String(description="The hash of the data that it was fitted on.")
