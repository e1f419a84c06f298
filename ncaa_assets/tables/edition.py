"""The cut, and the tables behind it."""

from typing import Any

import dataframely as dy

from ncaa_assets.components import COMPONENTS
from ncaa_assets.tables.columns import number
from ncaa_assets.tables.ingest import BySeason, Entrants, Game, Games, Slots, Teams
from ncaa_assets.tendencies import ENDS
from shared.data import tables as common
from shared.data.tables import family

ExpectedComponents: Any = family(
    {f"expected_{name}": number(f"The expected home edge in {words}.") for name, words in COMPONENTS.items()}
    | {f"{name}_gap": number(f"The home team's `{name}` less the away team's.") for name in ENDS}
)
RatedComponents: Any = family(
    {name: number(f"Its rating for {words}.") for name, words in COMPONENTS.items()}
    | {name: number(f"Both sides' {words} in its games, above the league's.") for name, words in ENDS.items()}
)


class KnownTeams(Teams):
    """Each season's Division I teams, up to the edition's."""


class KnownSpellings(common.Spellings):
    """The names that they had been given by then."""


class Field(Entrants):
    """This season's field, once it is known."""

    name = dy.String(description="The team's name.")


class KnownSlots(Slots):
    """The slots of the fields that were known at the edition's date."""


class FieldSlots(Slots):
    """This season's slots, once its field is known."""


class KnownGames(Games):
    """Results before the edition's date, and the later games whose pairings were settled by then."""


class KnownFields(Field):
    """The fields that were known at the edition's date."""


class Elo(Game):
    home_elo = number("The home team's Elo before the game.")
    away_elo = number("The away team's.")
    p_home = number("Elo's chance of a home win.")


class Features(Game, ExpectedComponents):
    """What was known before each game."""

    expected = number("The home margin that scores alone predict.")
    deviation = number("The standard deviation of the margin around that.")
    preseason_gap = number("The home team's rating before its season's first game, less the away team's.")
    at_home = number("1 if the home team is on its own court, else 0.")
    level = number("The two teams' summed ratings, as home courts count for more between good teams. 0 if neutral.")
    host_edge = number("How far the host has beaten expectations at home, over the years. 0 if neutral.")
    guest_edge = number("How far the guest's hosts have beaten expectations. 0 if neutral.")


class TeamState(BySeason):
    date = dy.Date(description="As of the start of this day.")
    preseason = number("The team's rating from scores alone before its first game of the season.")
    variance = number("Its share of the variance of a game's margin.")
    daily_variance = number("What each further day adds to that.")


class TeamForm(TeamState, RatedComponents):
    """The filter's view of each team, in each week of this season and after each Selection Sunday."""

    id = dy.String(nullable=True, description="The team. Null for the row that holds the home court's worth.")
    margin = number("Its rating from scores alone.")
    host_edge = number("How far it has beaten expectations at home.")
    guest_edge = number("How far its hosts have beaten expectations.")


class Strengths(TeamState):
    """All that is needed, with the win curve, to price any pairing."""

    id = dy.String(description="The team.")
    rating = number("Points better than an average team.")
    as_host = number("Points that the home side gains when this team hosts.")
    as_guest = number("Further points that the home side gains when this team visits.")
    seed = dy.Int32(nullable=True, description="Its seed, once the field is known.")


class WinCurve(common.ByLeague):
    """From an expected margin, in standard deviations, to the log odds of a win."""

    slope = number("Log odds for each standard deviation.")
    bend = number("The weight of the signed square.")
    tournament_scale = number("What tournament games multiply the log odds by.")
    seed_weight = number("Log odds that each seed line adds in tournament games.")
    preseason_weight = number("Log odds that each point of preseason rating adds in them.")


class Postseason(common.ByLeague):
    """This season's results since Selection Sunday."""

    winner = dy.String(description="The team that won.")
    loser = dy.String(description="The team that lost.")


class Rankings(common.Rankings):
    conference = dy.String(nullable=True, description="The team's conference.")
    wins = dy.Int32(description="Wins against Division I teams.")
    losses = dy.Int32(description="Losses to them.")
    offence = number("Points for each 100 possessions against an average defence.", True)
    defence = number("Points allowed for each 100 possessions against an average offence.", True)
    tempo = number("Possessions in 40 minutes against an average team.", True)
    schedule_strength = number("The mean rating of the opponents played.", True)
    rpi = number("The rating percentage index, weighted 25/50/25.", True)


class Predictions(common.ScorePredictions):
    date_is_estimate = dy.Bool(description="True for a tournament game that no source dates: its round's first day.")


class Rounds(dy.Schema):
    round_of_64 = number("The chance of a place in the first round, after any play-in game.")
    round_of_32 = number("The chance of reaching the second round.")
    sweet_16 = number("The chance of reaching the Sweet 16.")
    elite_8 = number("The chance of reaching the Elite Eight.")
    final_four = number("The chance of reaching the Final Four.")
    final = number("The chance of reaching the final. Null in a field whose Final Four pairing is unknown.", True)
    title = number("The chance of winning it. Null likewise.", True)
    bid = number("The chance of a place in the field.")


class ProjectedOdds(common.TitleOdds, Rounds):
    """Each team's chance of reaching each round in simulated seasons, until the field is known."""


class Seeded(common.TitleOdds):
    region = dy.String(nullable=True, description="Its region, once the field is known.")
    seed = dy.Int32(nullable=True, description="Its seed, likewise.")


class TitleOdds(Seeded, Rounds):
    projected = dy.Bool(description="True until the field is known.")
