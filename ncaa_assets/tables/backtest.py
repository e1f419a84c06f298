"""The back-tests' tables."""

import dataframely as dy

from ncaa_assets.tables.columns import number
from ncaa_assets.tables.ingest import BySeason
from shared.data import tables as common


class SelectionStats(BySeason):
    team_id = dy.String(description="The team.")
    ppg = number("Points a game.")
    oe = number("Points a possession.", True)
    de = number("Opponents' points a possession.", True)
    fge = number("Field-goal efficiency: the share made, with a three counting 1.5.", True)
    orb_rate = number("The share of its misses that it rebounded.", True)
    rpi = number("The rating percentage index, weighted 25/50/25.")
    win_pct = number("The share of games won.")
    epr = number("Effective possession ratio: possessions plus offensive rebounds less turnovers, over them.", True)


class CrossValidation(common.ByLeague):
    model = dy.String(description="The write-up's model.")
    games = dy.Int64(description="Tournament games, not counting their mirror images.")
    accuracy = number("Mean accuracy over the ten folds.")
    accuracy_sd = number("Its standard deviation between folds.")
    log_loss = number("Mean log loss.")


class BracketRound(BySeason):
    model = dy.String(description="Who filled in the bracket.")
    round = dy.Int32(description="1 for the round of 64, up to 6 for the final.")


class BracketPicks(BracketRound):
    """Each model's filled bracket for each tournament, from earlier seasons' fits."""

    id = dy.String(description="The team picked to win in this round.")
    name = dy.String(description="Its name.")
    right = dy.Bool(nullable=True, description="Whether it did. Null while it still can.")


class BracketScores(BracketRound):
    """What those brackets scored, beside the higher seeds and random picks."""

    points = number("Points scored in this round, at 10/20/40/80/160/320. For `random`, their expectation.")
    total = number("Points up to and including this round.")


class FieldBacktest(BySeason):
    id = dy.String(description="The team.")
    name = dy.String(description="Its name.")
    seed = dy.Int32(description="Its projected seed.")
    real_seed = dy.Int32(nullable=True, description="The seed that it got. Null if it was left out.")
    points = dy.Int32(description="3 for a team in the field, 1 more within a line of its seed, and 2 more on it.")


class BidBacktest(BySeason):
    as_of = dy.Date(description="The day of the forecast.")
    id = dy.String(description="The team.")
    bid = number("Its chance of a place in the field.")
    chosen = dy.Bool(description="Whether it got one.")
