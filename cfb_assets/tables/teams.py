"""Ratings, forecasts and rankings."""

import dataframely as dy

from cfb_assets.tables.games import OfGame
from shared.data import tables


class Rosters(dy.Schema):
    season = dy.Int32(primary_key=True, description="The season.")
    id = dy.String(primary_key=True, description="The team.")
    talent = dy.Float64(nullable=True, description="The worth of its last four recruiting classes.")
    blue_chips = dy.Float64(nullable=True, description="Their share of four- and five-star recruits.")
    returning = dy.Float64(nullable=True, description="The share of last season's production that is back.")


class KnownRosters(Rosters):
    reloading = dy.Float64(description="`talent` times how far `returning` is below average.")


class RankedTeams(dy.Schema):
    season = dy.Int32(description="The edition's season.")
    id = dy.String(primary_key=True, description="The team.")


class Adjustments(dy.Schema):
    id = dy.String(description="The team.")
    date = dy.Date(description="The first day on which it is known and counts.")
    until = dy.Date(description="The last day on which it counts.")
    adjustment = dy.Float64(description="Points added to the team's rating.")
    note = dy.String(nullable=True, description="Why.")


class TypedAdjustments(Adjustments, tables.Traced):
    pass


class PreseasonTerms(dy.Schema):
    talent = dy.Float64(description="The edge in talent, less the part that results have already shown.")
    blue_chips = dy.Float64(description="The same for the share of blue-chip recruits.")
    returning = dy.Float64(description="For returning production.")
    reloading = dy.Float64(description="For talent to replace those who left.")
    adjustment = dy.Float64(description="For a user's adjustments, in points.")


class Elo(OfGame, tables.TeamGames):
    home_elo = dy.Float64(description="The home team's Elo before the game.")
    away_elo = dy.Float64(description="The away team's.")
    p_home = dy.Float64(min=0, max=1, description="Elo's chance of a home win.")


class Features(PreseasonTerms, OfGame, tables.TeamGames):
    """What was known of the two teams before each game."""

    postseason = dy.Bool(description="Whether it is a bowl or a playoff game.")
    start_time = dy.Datetime(nullable=True, time_zone="UTC", description="The kickoff, once its time is set.")
    between_fbs = dy.Bool(description="Whether both teams are in the FBS.")
    margin = dy.Int32(nullable=True, description="The home margin, once it is known.")
    home_rating = dy.Float64(description="The home team's rating from scores, before the game.")
    away_rating = dy.Float64(description="The away team's.")
    score_margin = dy.Float64(description="The home margin expected from earlier scores.")
    play_edge = dy.Float64(description="How much more earlier plays suggest.")
    at_home = dy.Bool(description="Whether the home team is really at home.")
    named_host = dy.Bool(
        description="Whether it is a regular game on neutral ground, which is often the host's in part."
    )
    rest = dy.Int64(description="The home team's extra days of rest.")
    last_opponent = dy.Float64(description="How much better the home team's last opponent was than the visitors'.")
    deviation = dy.Float64(description="The filter's standard deviation for the margin.")
    expected_total = dy.Float64(nullable=True, description="Both teams' expected points, within `totals.seasons`.")


class DatedRatings(PreseasonTerms):
    date = dy.Date(description="The day.")
    id = dy.String(description="The team.")
    by_scores = dy.Float64(description="Its rating from scores, against the FBS average.")
    by_plays = dy.Float64(description="How much more its plays suggest.")
    variance = dy.Float64(description="Its half of the variance of a game's margin.")
    rating_sd = dy.Float64(description="How far its true rating may be from that.")
    home_by_scores = dy.Float64(description="Home advantage from scores.")
    home_by_plays = dy.Float64(description="How much more plays suggest.")


class WeeklyRatings(DatedRatings):
    """The filter's belief at the start of each of the last 53 weeks."""


class SelectionRatings(DatedRatings):
    """The filter's belief on the days on which earlier playoff fields were picked."""


class Rankings(tables.Rankings):
    """FBS teams by the champion's rating."""

    conference = dy.String(nullable=True, description="The team's conference.")
    record = dy.String(description="Wins and losses this season, as text.")
    wins = dy.Int32(description="Wins this season.")
    losses = dy.Int32(description="Losses this season.")
    epa_rank = dy.Int32(nullable=True, description="The place by `net_epa`. EPA columns are null without plays.")
    net_epa = dy.Float64(nullable=True, description="`offense_epa` less `defense_epa`.")
    offense_epa = dy.Float64(nullable=True, description="EPA a rush or pass, against an average FBS defence.")
    defense_epa = dy.Float64(nullable=True, description="EPA allowed to an average FBS offence. Lower is better.")
    special_teams_epa = dy.Float64(nullable=True, description="Net EPA a game on all kicks, adjusted likewise.")
    offense_success = dy.Float64(nullable=True, description="Success rate, against an average FBS defence.")
    defense_success = dy.Float64(nullable=True, description="Success rate allowed to an average FBS offence.")
    schedule_strength = dy.Float64(nullable=True, description="The mean rating of the opponents played.")
    points_for = dy.Float64(description="The points that it would score on an average FBS team.")
    points_against = dy.Float64(description="The points that it would allow.")
    pace = dy.Float64(description="Snaps in its games or, without plays, points. 100 is average.")


class TeamRatings(tables.ByLeague):
    """All that it takes to price a pairing."""

    id = dy.String(description="The team, in the FBS or not.")
    rating = dy.Float64(description="The champion's rating.")
    variance = dy.Float64(description="Its half of the variance of a game's margin.")
    rating_sd = dy.Float64(description="How far its true rating may be from that.")
    home_advantage = dy.Float64(description="Points for playing at home.")


class Predictions(tables.ScorePredictions):
    game_id = dy.String(description="The game.")
    margin_sd = dy.Float64(description="The standard deviation of the margin.")
