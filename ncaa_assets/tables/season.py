"""The season's tables: records, résumés, the projected field and each team's detail."""

from typing import Any

import dataframely as dy

from ncaa_assets.detail import FACTORS
from ncaa_assets.tables.columns import count, number
from ncaa_assets.tables.ingest import BySeason
from shared.data import tables as common
from shared.data.tables import family

Quadrants: Any = family(
    {
        f"q{quadrant}_{results}": count(f"Its {results} in quadrant {quadrant}, by our ranks.")
        for quadrant in range(1, 5)
        for results in ("wins", "losses")
    }
)
Seeds: Any = family({f"seed_{seed}": number(f"The chance of a {seed} seed.") for seed in range(1, 17)})
Factors: Any = family(
    {
        name: column
        for end, whose in (("offence", "its own"), ("defence", "its opponents'"))
        for factor, words in FACTORS.items()
        for name, column in (
            (f"{end}_{factor}", number(f"{words}: {whose}.", True)),
            (f"{end}_{factor}_rank", count("Its rank in that, from the best.")),
        )
    }
)


class Team(common.ByLeague):
    id = dy.String(description="The team.")
    name = dy.String(description="Its name.")
    conference = dy.String(nullable=True, description="Its conference.")


class TeamRecord(Team):
    wins = dy.Int32(description="Wins against Division I teams, up to Selection Sunday.")
    losses = dy.Int32(description="Losses to them.")


class Standings(TeamRecord):
    """Each conference in its projected order, with records at the end of the listed schedule."""

    conference_wins = dy.Int32(description="Wins in its conference's regular season.")
    conference_losses = dy.Int32(description="Losses in it.")
    projected_wins = number("Mean wins, once every listed game is played.")
    projected_losses = number("Mean losses.")
    wins_low = dy.Int32(description="The low end of an 80% range of wins.")
    wins_high = dy.Int32(description="The high end.")
    projected_conference_wins = number("Mean wins in the conference.")
    projected_conference_losses = number("Mean losses in it.")
    conference_title = number("The chance of its conference's best record, shared or not.", True)
    conference_tournament = number("The chance of winning its conference's tournament.", True)


class Achieved(TeamRecord):
    rank = dy.Int32(description="Its place by rating.")
    wins_above_bubble = number("Its wins less those that a bubble team would expect from the same games.")
    strength_of_record = dy.Int32(description="Its rank by `record_chance`, from the hardest record to match.")
    record_chance = number("The chance that an average top-25 team would win as many of the same games.")


class Resumes(Achieved, Quadrants):
    """What each team has done up to Selection Sunday."""


class TeamSheets(BySeason, Team):
    """The committee's terms on each Selection Sunday, for the teams that it could choose. Ratings are in points."""

    rating = number("The filter's rating from scores alone.")
    sheet = number("The committee's own ranking: RPI or, in its place, our stand-in for the NET.")
    results = number("A rating from this season's wins and losses alone.")
    rpi = number("RPI, weighted by venue.")
    wins_above_bubble = number("For each 30 games before the conference tournament.")
    conference_above_bubble = number("The same in its conference's regular season, in all.")
    good_wins = number("Wins before that tournament, each counting for the chance that a bubble team would have lost.")
    field_wins = number("The log of one more than its wins over teams above the bubble, before the last weekend.")
    thin_record = number("How far its share of wins falls short of the usual, unless its bid is automatic.")
    automatic = dy.Bool(description="Whether it holds its conference's bid.")
    place = dy.Int32(nullable=True, description="The seed that it then got.")


class ProjectedField(BySeason, Team):
    """The field that the committee is likeliest to choose, and the first four out. It stops on Selection Sunday."""

    overall = dy.Int32(description="Its place in the committee's order.")
    seed = dy.Int32(nullable=True, description="Its projected seed. Null if it is left out.")
    region = dy.String(nullable=True, description="Its region, numbered by the top seeds' order.")
    meets = dy.String(nullable=True, description="The region that its own would meet in the Final Four.")
    play_in = dy.Bool(description="Whether it would have to play in.")
    status = dy.String(description="`automatic`, `at large`, `last four in` or `first four out`.")
    score = number("The committee's score. A gap is the log odds that it orders two teams that way.")


class Bids(Team):
    bid = number("The chance of a place in the field.")
    automatic = number("The chance of its conference's automatic bid.")


class SeedOdds(Bids, Seeds):
    """Each team's chance of a bid and of each seed, until the field is known."""


class LoggedGame(common.ByLeague):
    id = dy.String(description="The team.")
    date = dy.Date(description="The game's US Eastern day.")
    stage = dy.String(description="`regular`, `event`, `conference tournament` or `postseason`.")
    venue = dy.String(description="`home`, `away` or `neutral`.")
    opponent_id = dy.String(description="The other team.")
    opponent = dy.String(description="Its name.")
    score = dy.Int32(description="The team's points.")
    opponent_score = dy.Int32(description="The other team's.")
    prob_win = number("The champion's chance for the team, from the results before that day.")
    expected_margin = number("The margin that it expected.")


class OfTeam(common.ByLeague):
    id = dy.String(description="The team.")


class FourFactors(OfTeam, Factors):
    """This season's four factors at each end of the floor, not adjusted for opponents."""
