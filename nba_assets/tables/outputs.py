"""Schemas of what editions and back-tests give."""

from typing import Any

import dataframely as dy

from nba_assets.elastic.features import PARTS, TERMS
from nba_assets.season.playoffs import LENGTHS, ROUNDS, SEEDS
from nba_assets.settings import BOX
from nba_assets.study.features import FEATURES
from nba_assets.tables.ingest import Games, InGame
from nba_assets.tables.players import Available, Injured
from shared.data import tables
from shared.data.tables import ByLeague, alike

CHANCE = {"nullable": True, "min": 0, "max": 1}
Rounds: Any = alike(["play_in", *ROUNDS], dy.Float64, "The chance of the {}, where it is simulated.", **CHANCE)
Seeds: Any = alike(SEEDS, dy.Float64, "The chance of {} in the conference, before the play-in.", **CHANCE)
Parts: Any = alike(PARTS, dy.Float64, "What {} adds to the log-odds of a win.", nullable=True)
Profile: Any = alike(["minutes", *BOX], dy.Float64, "Typical {} a game.")


class Elo(Games):
    home_elo = dy.Float64(description="The home team's rating before the game.")
    away_elo = dy.Float64(description="The visitors' rating before the game.")
    p_home = dy.Float64(min=0, max=1, description="Elo's chance of a home win.")


class Example(InGame):
    stage = dy.String(description="regular, cup_final, play_in or playoffs.")
    a_id = dy.String(description="The home team.")
    b_id = dy.String(description="The visitors.")
    a_won = dy.Bool(nullable=True, description="Whether the home team won. Null for a game to come.")


StudyColumns: Any = alike(FEATURES, dy.Float64, "Before the game: {}. Form is a ten-game mean.", nullable=True)
ElasticTerms: Any = alike(
    TERMS,
    dy.Float64,
    "The home team's surplus in {}. Archetypes are shares of projected minutes.",
)


class Features(Example, StudyColumns):
    """What the classifiers know before each game."""


class ElasticFeatures(Example, ElasticTerms):
    """What the Elastic model knows before each game of this season and the three before."""


class Grouped(dy.Schema):
    conference = dy.String(nullable=True, description="East or West. Null for a made-up team.")
    division = dy.String(nullable=True, description="The division, as they have stood since 2005.")


class WinRates(dy.Schema):
    ytd_win_rate = dy.Float64(nullable=True, description="The share of regular-season games won so far.")
    future_win_rate = dy.Float64(nullable=True, description="The share of the rest that it is expected to win.")
    season_win_rate = dy.Float64(nullable=True, description="The two together.")


class Projected(Grouped):
    wins = dy.Int32(description="Regular-season wins so far.")
    losses = dy.Int32(description="Regular-season losses so far.")
    projected_wins = dy.Float64(description="Mean final wins in the simulations.")
    wins_low = dy.Int32(description="The low end of the 80% range of final wins.")
    wins_high = dy.Int32(description="The high end.")


class TeamRatings(ByLeague, Grouped):
    """What is needed to price any pairing and to simulate the season."""

    team_id = dy.String(primary_key=True, description="The franchise.")
    team = dy.String(description="Its name.")
    day = dy.Date(description="The ratings are as of the start of this day.")
    base = dy.Float64(description="The rating without its players.")
    rating = dy.Float64(description="With the players that it can expect to field in two weeks.")
    playoff_rating = dy.Float64(description="With those that it can expect in its present or next series.")
    uncertainty = dy.Float64(description="The standard deviation of the rating's error over the rest of the season.")
    home_advantage = dy.Float64(description="Its home advantage in points: the league's, plus any for altitude.")
    deviation = dy.Float64(description="A win's chance is the normal CDF of the expected margin over this.")
    margin_sd = dy.Float64(description="The standard deviation of real margins around the forecast.")


class Player(ByLeague):
    team_id = dy.String(description="The franchise that he last played for, or that now lists him.")
    player_id = dy.String(description="The player.")
    player = dy.String(description="His name.")


class Rated(dy.Schema):
    above_average = dy.Float64(description="Points per 48 minutes over an average player.")
    offence = dy.Float64(description="The part of that from what his team scores.")
    defence = dy.Float64(description="The part from what it allows. More is better.")
    uncertainty = dy.Float64(description="The standard deviation of his rating's error.")
    chance_of_playing = dy.Float64(description="His chance of playing in his team's next game.")
    projected_minutes = dy.Float64(description="Minutes a game in two weeks' time, allowing for absence.")


class Rosters(ByLeague, Available, Rated):
    value = dy.Float64(description="Points per 48 minutes over a newcomer.")
    condition = dy.Float64(description="What fatigue and rust add to that, for the next game.")
    disruption = dy.Float64(description="What his absence from the next game would cost besides.")
    lasting = dy.Float64(description="The share of those two that is left after a game.")
    playoff_stretch = dy.Float64(description="His playoff minutes over his usual, before the team's are cut to fit.")
    available_minutes = dy.Float64(description="His minutes when he plays, times his chance in two weeks' time.")
    over_cover = dy.Float64(description="His value over that of the team-mates who would take his minutes.")


class Placed(Player):
    rank = dy.Int32(description="His place by points added.")
    team = dy.String(description="The team's name.")
    points_added = dy.Float64(description="Points a game over a newcomer, in the minutes that he plays.")
    minutes_when_playing = dy.Float64(description="The minutes that he can expect when he plays.")


class Weekly(dy.Schema):
    day = dy.Date(description="The row is as of the start of this day.")


class PlayerHistory(Weekly, Placed, Rated, Injured):
    """The players' ranks and ratings in each week of the season."""


class PlayerValues(Placed, Rated, Injured):
    """The leaderboard: current players, by what they add to a game when they play."""

    previous_rank = dy.Int32(nullable=True, description="His place seven days earlier.")
    movement = dy.Int32(nullable=True, description="Places gained since then.")


class SeasonGames(Games):
    """This season's known games, with the champion's forecast of those to come."""

    home_margin = dy.Float64(nullable=True, description="The expected home margin. Null once played.")
    home_team_prob_win = dy.Float64(nullable=True, description="The chance of a home win.")
    deviation = dy.Float64(description="The margin's deviation, wider for games further off.")
    home_edge = dy.Float64(nullable=True, description="The part of that margin that ground and schedule give.")
    home_ahead = dy.Int32(description="How many games the home team has to play first.")
    away_ahead = dy.Int32(description="And the visitors.")


class Predictions(tables.ScorePredictions):
    home_out = dy.String(nullable=True, description="The home team's regulars who are assumed to be out.")
    away_out = dy.String(nullable=True, description="The visitors'.")


class PlayoffRatings(ByLeague):
    """Each team's rating in each post-season game that it may play."""

    team_id = dy.String(description="The franchise.")
    round = dy.Int32(description="0 for the play-in, up to 4 for the finals.")
    game = dy.Int32(description="The game of the series.")
    date = dy.Date(description="Its day: as scheduled, or else as is usual.")
    rating = dy.Float64(description="The team's rating with that day's line-up.")


class Series(ByLeague):
    round = dy.Int32(description="From 1 for the first round to 4 for the finals.")
    home_id = dy.String(description="The team with home court.")
    away_id = dy.String(description="The other.")
    home_team = dy.String(description="The first one's name.")
    away_team = dy.String(description="The other's.")
    chance_to_meet = dy.Float64(description="The chance of this series. The other chances suppose that it is played.")
    home_wins = dy.Int32(description="Games that the team with home court has won so far.")
    away_wins = dy.Int32(description="And the other.")
    home_team_prob_win = dy.Float64(description="The chance that the team with home court wins the series.")
    expected_games = dy.Float64(description="The series' mean length.")


Lengths: Any = alike(
    [f"{side}_in_{games}" for side in ("home", "away") for games in LENGTHS], dy.Float64, "The chance of {} games."
)


class SeriesOdds(Series, Lengths):
    """Each playoff series that has at least a 5% chance of being played: who wins it, and in how many games."""


class TitleOdds(tables.TitleOdds, Projected, Rounds, Seeds):
    """Win ranges, and the odds of each seed and round, from simulating the rest of the season."""

    games = dy.Int32(description="Games in its regular season.")
    win_range = dy.String(description="The 80% range, in words.")
    mean_seed = dy.Float64(nullable=True, description="Its mean place in the conference.")
    playoff_rating = dy.Float64(description="Its rating with the line-ups expected in its present or next series.")


class Rankings(tables.Rankings, Projected, WinRates):
    record = dy.String(description="Wins and losses so far.")
    projected_record = dy.String(description="The expected final record.")
    projected_rank = dy.Int32(
        nullable=True, description="The place by expected final record, which the schedule affects."
    )
    elastic_rank = dy.Int32(nullable=True, description="The place in the Elastic rankings.")
    points_for = dy.Float64(description="The points that it would score against an average team.")
    points_against = dy.Float64(description="The points that it would allow.")
    pace = dy.Float64(nullable=True, description="How fast its games are, with 100 as the average.")


class Archetypes(ByLeague):
    archetype = dy.Int32(description="Its number, from most minutes to fewest.")
    description = dy.String(description="Its role and habits, in words.")
    examples = dy.String(nullable=True, description="Those of its current players who play most.")
    players = dy.Int32(description="How many current players it has.")


class ArchetypeProfiles(Archetypes, Profile):
    """The kinds of player that k-means finds in earlier seasons."""


class PlayerArchetypes(Player):
    """Each current player's archetype, from his recent form."""

    archetype = dy.Int32(description="The nearest archetype.")
    recent_minutes = dy.Float64(description="His mean minutes over 90 days of play.")


class ElasticTeam(ByLeague):
    rank = dy.Int32(nullable=True, description="The place by expected final win rate.")
    id = dy.String(description="The franchise.")
    name = dy.String(description="Its name.")
    games_played = dy.Int32(description="Regular-season games so far.")
    games_future = dy.Int32(description="Those still on the schedule.")


class ElasticRankings(ElasticTeam, WinRates, Grouped, Parts):
    """Teams by the Elastic model's expected wins, with the mean parts of their forecasts."""


class ElasticGame(ByLeague):
    date = dy.Date(description="The game's US Eastern day.")
    home_id = dy.String(description="The home team's id.")
    away_id = dy.String(description="The visitors' id.")
    home_team = dy.String(description="The home team.")
    away_team = dy.String(description="The visitors.")
    home_team_prob_win = dy.Float64(min=0, max=1, description="The Elastic model's chance of a home win.")


class ElasticPredictions(ElasticGame, Parts):
    """The Elastic model's forecast of each game to come, and the parts of the home team's log-odds."""


class ElasticCoefficients(ByLeague):
    """The Elastic model's weights."""

    term = dy.String(description="The input, as the home team's surplus.")
    part = dy.String(description="roster, performance or circumstances.")
    coefficient = dy.Float64(description="Log-odds per unit. Miles are in thousands.")


class FrozenBacktest(ByLeague):
    """The rest of each regular season, forecast from 24 days after it opened."""

    model = dy.String(description="champion or elastic.")
    season = dy.Int32(description="The season.")
    as_of = dy.Date(description="The day on which all that was known was frozen.")
    date = dy.Date(description="The game's day.")
    a_id = dy.String(description="The home team.")
    b_id = dy.String(description="The visitors.")
    p_a = dy.Float64(min=0, max=1, description="The chance of a home win.")
    a_won = dy.Bool(description="Whether the home team won.")


class WinRanges(ByLeague):
    """Simulated win ranges from four dates in each past season, beside the final records."""

    season = dy.Int32(description="The season.")
    days_in = dy.Int32(description="Days since opening night.")
    team_id = dy.String(description="The franchise.")
    projected_wins = dy.Float64(description="Mean final wins in the simulations.")
    wins_low = dy.Int32(description="The low end of the 80% range.")
    wins_high = dy.Int32(description="The high end.")
    final_wins = dy.Int32(description="What it really won.")
    inside = dy.Bool(description="Whether that is within the range.")
