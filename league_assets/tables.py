"""The tables of users' own leagues."""

import dataframely as dy

from shared.data import tables


class KnownGames(tables.TeamGames):
    date = dy.Date(description="The game's day, as the file gives it.")
    forfeited_by = dy.String(nullable=True, description="home, away or both. Such a game has no score.")


class Games(KnownGames, tables.Traced):
    """Every game in the files, once, with its season."""


class Rules(tables.ByLeague):
    """What a result is worth in the table, for leagues whose files say."""

    win = dy.Float64(description="Points for a win.")
    draw = dy.Float64(nullable=True, description="Points for a draw.")
    loss = dy.Float64(description="Points for a loss.")


class Lines(tables.MarketLines, tables.Traced):
    """The odds in the files, matched to games."""


class SetAside(tables.SetAside):
    """The rows and files that were left out, and why."""


class Refusals(tables.ByLeague):
    """The folders that could not be read as leagues."""

    cause = dy.String(description="What has to be put right.")


class Outcomes(tables.Outcomes):
    drawn = dy.Bool(description="Whether it was a draw. Side a then did not win.")
    forfeit = dy.Bool(description="Whether it was awarded without being played. No forecast is graded on it.")


class RatedGames(KnownGames):
    """Each game's forecast, from the results of earlier days alone."""

    home_rating = dy.Float64(description="The home team's rating before the game.")
    away_rating = dy.Float64(description="The away team's.")
    expected = dy.Float64(description="The expected home margin.")
    deviation = dy.Float64(min=0, description="The standard deviation of the margin around that.")
    p_a = dy.Float64(min=0, max=1, description="The chance of a home win.")
    p_draw = dy.Float64(min=0, max=1, description="The chance of a draw.")


class RatingHistory(tables.RatingHistory):
    """Each team's rating, week by week for a year."""


class TeamRatings(tables.RatingHistory):
    """Each team's rating at the edition's date, with the scale that its league has taught."""

    rating_sd = dy.Float64(min=0, description="The rating's standard deviation.")
    home_advantage = dy.Float64(description="What playing at home adds to the margin, in this league.")
    luck_sd = dy.Float64(min=0, description="The standard deviation of a margin between teams of known strength.")
    daily_variance = dy.Float64(min=0, description="How much less is known of a rating with each day.")


class TeamStrengths(TeamRatings):
    draw_band = dy.Float64(min=0, description="A margin within this of zero is a draw.")


class Record(tables.ByLeague):
    played = dy.Int32(description="This season's games with a result, forfeits included.")
    wins = dy.Int32(description="Games won.")
    draws = dy.Int32(description="Games drawn.")
    losses = dy.Int32(description="Games lost.")
    scored = dy.Int64(description="Goals or points scored.")
    conceded = dy.Int64(description="Goals or points conceded.")
    difference = dy.Int64(description="The one less the other.")
    points = dy.Float64(description="Points in the table.")


class Rankings(tables.Rankings, Record):
    record = dy.String(description="Wins and losses, with any draws between them.")
    rating_sd = dy.Float64(description="The rating's standard deviation.")


class Placed(tables.ByLeague):
    place = dy.Int32(min=1, description="By points, then difference, then score. Teams level on all three share it.")


class PointsTable(Placed, tables.TitleOdds, Record):
    projected_points = dy.Float64(nullable=True, description="The mean at the season's end. Null without fixtures.")
    projected_place = dy.Float64(nullable=True, description="The mean final place.")
    likely_places = dy.String(nullable=True, description="The places between which it finishes at least 4 times in 5.")
    p_last = dy.Float64(nullable=True, min=0, max=1, description="The chance of finishing last.")
    p_first = dy.Float64(nullable=True, min=0, max=1, description="The chance of finishing first.")


class Predictions(tables.Predictions):
    draw_prob = dy.Float64(min=0, max=1, description="The chance of a draw.")
    away_team_prob_win = dy.Float64(min=0, max=1, description="The chance of an away win.")
    margin_sd = dy.Float64(min=0, description="The standard deviation of the margin.")


class Backtest(tables.Backtest):
    p_draw = dy.Float64(min=0, max=1, description="The out-of-sample chance of a draw.")
    drawn = dy.Bool(description="Whether it was a draw.")
