"""Plays and their models. A play is seen by the team with the ball, which on a kickoff is the receiving team."""

import dataframely as dy

from cfb_assets.tables.games import FromFile, OfGame
from shared.data import tables


class RawPlays(FromFile):
    game_id = dy.String(nullable=True, description="ESPN's id for the game.")
    game_row_number = dy.Int64(description="The row's place in its game.")
    offense = dy.String(nullable=True, description="The team with the ball or, on a kickoff, the kicking team.")
    defense = dy.String(nullable=True, description="The other team.")
    offense_score = dy.Int64(nullable=True, description="The offence's score after the play and its try.")
    defense_score = dy.Int64(nullable=True, description="The defence's.")
    offense_timeouts = dy.Int64(nullable=True, description="The offence's timeouts left.")
    defense_timeouts = dy.Int64(nullable=True, description="The defence's.")
    period = dy.Int64(nullable=True, description="The quarter. Overtime is 5 and up.")
    clock = dy.Int64(nullable=True, description="Seconds left in the quarter, often stale.")
    down = dy.Int64(nullable=True, description="The down, which rows other than snaps carry too.")
    distance = dy.Int64(nullable=True, description="Yards to a first down, or 0 for goal to go.")
    yards_to_goal = dy.Int64(nullable=True, description="Yards from the line of scrimmage to the end zone.")
    yards_gained = dy.Int64(nullable=True, description="Yards gained.")
    play_type = dy.String(nullable=True, description="The feed's name for the kind of play.")
    play_text = dy.String(nullable=True, description="The play in words.")
    published_epa = dy.Float64(nullable=True, description="The publisher's own EPA, for comparison only.")
    passer = dy.String(nullable=True, description="The passer, where the file has a column for him.")
    rusher = dy.String(nullable=True, description="The rusher, likewise.")
    receiver = dy.String(nullable=True, description="The receiver, likewise.")


class PlayFiles(dy.Schema):
    name = dy.String(description="The file's name in `source_files`.")
    tab = dy.String(nullable=True, description="The tab, in a workbook that has several.")
    layout = dy.String(description="The layout that its columns match.")
    cache = dy.String(nullable=True, description="Where its rows are kept once they have been read.")
    path = dy.String(description="The copy that is read.")
    sha256 = dy.String(description="The hash of its content.")


class ListedGames(dy.Schema):
    """The games that the files have plays of."""

    game_id = dy.String(description="The game.")


class PlaySchedule(dy.Schema):
    game_id = dy.String(description="The game.")
    season = dy.Int32(description="The season.")
    date = dy.Date(description="The game's US Eastern day.")
    neutral = dy.Bool(description="Whether the ground is neutral.")
    home_id = dy.String(description="The home team's id.")
    away_id = dy.String(description="The away team's id.")
    home_team = dy.String(description="The home team.")
    away_team = dy.String(description="The away team.")
    home_score = dy.Int32(nullable=True, description="The home team's final score.")
    away_score = dy.Int32(nullable=True, description="The away team's.")


class OfPlay(OfGame):
    game_row_number = dy.Int32(description="The play's row in its game, as the feed numbers it.")


class KnownPlays(OfPlay):
    """The plays of the known results, without their words."""

    season = dy.Int32(description="The season.")
    date = dy.Date(description="The game's US Eastern day.")
    offense_id = dy.String(description="The team with the ball or, on a kickoff, the receiving team.")
    defense_id = dy.String(description="The other team.")
    offense_is_home = dy.Bool(description="Whether the offence is the schedule's home team.")
    venue = dy.Int8(description="1 at the offence's ground, -1 at the defence's, 0 on neutral ground.")
    period = dy.Int8(min=1, description="The quarter. Overtimes are 5 and up.")
    half = dy.Int8(min=1, max=3, description="The half, or 3 in overtime.")
    overtime_possession = dy.Int8(min=0, description="The possession's number in overtime, and 0 before it.")
    seconds = dy.Int32(min=0, max=1800, description="Seconds left in the half at the snap. 0 in overtime.")
    clock_known = dy.Bool(description="Whether that comes from a fresh reading, and not from running the clock on.")
    down = dy.Int8(min=1, max=4, description="The down. A kickoff has the state of its usual return.")
    distance = dy.Int32(min=1, max=99, description="Yards to a first down or, if nearer, to the goal.")
    yards_to_goal = dy.Int32(min=1, max=99, description="Yards from the line of scrimmage to the end zone.")
    lead = dy.Int32(description="The offence's lead before the play.")
    timeouts = dy.Int8(min=0, max=3, description="The offence's timeouts left.")
    opp_timeouts = dy.Int8(min=0, max=3, description="The defence's.")
    receives_second_half = dy.Bool(description="Whether the offence has the second half's kickoff still to receive.")
    kind = dy.String(description="rush, pass (with sacks), punt, field_goal, kickoff or penalty.")
    yards_gained = dy.Int64(
        nullable=True, description="Yards gained: by the play's words, or else as the feed has them."
    )
    kept_ball = dy.Bool(description="Whether nobody scored and the offence still has the ball.")
    gap = dy.Bool(description="Whether rows are missing or out of order after it, so that it is valued on its own.")
    score = dy.Int8(description="7, 3 or 2 for a touchdown, field goal or safety; negative for the defence; else 0.")
    points = dy.Int8(description="The points scored, with the try and less its return; negative for the defence.")
    try_kind = dy.String(nullable=True, description="kick or two_point, after a touchdown.")
    drive = dy.Int32(description="The drive's number, counted from changes of possession.")
    next_score = dy.Int8(description="The next score in the half, coded as `score` is.")
    drives_to_score = dy.Int32(min=0, description="Drives until that score. 0 if there is none.")
    offense_won = dy.Bool(description="Whether the offence won the game.")
    passer = dy.String(nullable=True, description="Who threw the ball, or was sacked.")
    rusher = dy.String(nullable=True, description="Who ran with it.")
    receiver = dy.String(nullable=True, description="Whom it was thrown to. The feed names nobody on an interception.")


class Plays(KnownPlays):
    """Plays with the state before the snap, in the games whose scoring adds up."""

    play_text = dy.String(nullable=True, description="The play in words.")
    published_epa = dy.Float64(nullable=True, description="The publisher's own EPA, for comparison only.")
    file = dy.String(description="The source file.")
    row = dy.Int64(description="The row in that file.")


class PlaysSetAside(tables.SetAside):
    """The part of `set_aside` that cleaning the plays gives."""


class PlayMargins(dy.Schema):
    game_id = dy.String(primary_key=True, description="The game.")
    snaps = dy.Int32(description="Both teams' rushes and passes in regulation, garbage time included.")
    success_edge = dy.Float64(description="The home team's success rate less the away team's.")
    epa_edge = dy.Float64(nullable=True, description="The same in EPA a play. Null in the first season with plays.")


class PlayedGames(OfGame):
    season = dy.Int32(description="The season.")
    home_margin = dy.Float64(description="The home margin expected at kickoff: the spread's, or else the filter's.")
    home_rating_margin = dy.Float64(description="The filter's, whether there is a spread or not.")
    expected_total = dy.Float64(nullable=True, description="Both teams' expected points, within `totals.seasons`.")
    between_fbs = dy.Bool(description="Whether both teams are in the FBS.")


class ValuedGames(PlayedGames):
    """The games whose plays were known at the edition's date."""

    home_id = dy.String(description="The home team's id.")
    away_id = dy.String(description="The away team's id.")
    home_team = dy.String(description="The home team.")
    away_team = dy.String(description="The away team.")


class TrainingGames(PlayedGames):
    """Those of them that the play-level models learn from."""


class Coefficients(dy.Schema):
    """The 96 coefficients of the published next-score model."""

    outcome = dy.String(description="The next score. No Score is the reference.")
    term = dy.String(description="The term.")
    coefficient = dy.Float64(description="Its effect on the log odds against No Score.")
    standard_error = dy.Float64(description="With plays taken as independent, which makes it too small.")
    z = dy.Float64(description="The coefficient over its standard error.")


class Parameters(tables.ByLeague):
    """The play-level champions as plain numbers, for look-ups."""

    parameter = dy.String(description="The array.")
    row = dy.Int32(description="The row within it.")
    value = dy.Float64(description="Its entries, row by row.")


class Epa(OfPlay):
    ep = dy.Float32(nullable=True, description="Expected points between even teams. Null in overtime.")
    ep_after = dy.Float32(nullable=True, description="The value of the score, or else of the next state.")
    epa = dy.Float32(nullable=True, description="Expected points added.")
    try_epa = dy.Float32(nullable=True, description="What the try added to its average worth.")
    wp = dy.Float32(min=0, max=1, description="The champion's chance, before the snap, that the offence wins.")
    wp_after = dy.Float32(min=0, max=1, description="That chance after the play.")
    wpa = dy.Float32(description="Win probability added.")
    wp_go = dy.Float32(nullable=True, description="On fourth down, the chance of winning by going for it.")
    wp_kick = dy.Float32(nullable=True, description="By a field-goal attempt, if it is in range.")
    wp_punt = dy.Float32(nullable=True, description="By a punt, from 30 yards out, or nearer if it is best.")
    multinomial_ep = dy.Float32(
        nullable=True, description="Expected points by the published model, with the field-goal blend."
    )
    multinomial_epa = dy.Float32(nullable=True, description="EPA by that model.")
    gam_wp = dy.Float32(nullable=True, min=0, max=1, description="Win probability by the published GAM.")
    gam_wpa = dy.Float32(nullable=True, description="WPA by that model.")


class TeamEfficiency(dy.Schema):
    id = dy.String(description="The team.")
    offense_epa = dy.Float64(nullable=True, description="EPA a rush or pass, against an average FBS defence.")
    defense_epa = dy.Float64(nullable=True, description="EPA allowed to an average FBS offence. Lower is better.")
    special_teams_epa = dy.Float64(nullable=True, description="Net EPA a game on all kicks, adjusted likewise.")
    offense_success = dy.Float64(nullable=True, description="Success rate, against an average FBS defence.")
    defense_success = dy.Float64(nullable=True, description="Success rate allowed to an average FBS offence.")


class Players(tables.ByLeague):
    """Each season's passers, rushers and receivers, in regulation and with garbage time."""

    season = dy.Int32(description="The season.")
    team_id = dy.String(description="The team's id.")
    team = dy.String(description="The team.")
    role = dy.String(description="passer, rusher or receiver.")
    player = dy.String(description="The player, as the plays most often spell him.")
    plays = dy.Int32(description="Passes and sacks, rushes, or passes thrown to him.")
    yards = dy.Int32(description="Yards gained on those plays, flags included and turnovers left out.")
    touchdowns = dy.Int32(description="Touchdowns on them.")
    epa = dy.Float64(description="Their total EPA.")
    epa_per_play = dy.Float64(description="Their mean EPA.")
    success = dy.Float64(description="The share that were successful.")
    wpa = dy.Float64(description="Their total WPA.")


class NextScoreBacktest(OfPlay):
    """Each snap's next-score probabilities, from models that never saw its season."""

    model = dy.String(description="The model.")
    next_score = dy.Int8(description="The next score in the half: 7, 3, 2, 0, -2, -3 or -7.")
    p_touchdown = dy.Float32(description="The chance that it is the offence's touchdown.")
    p_field_goal = dy.Float32(description="The offence's field goal.")
    p_safety = dy.Float32(description="A safety for the offence.")
    p_no_score = dy.Float32(description="No more scoring in the half.")
    p_opp_safety = dy.Float32(description="A safety for the defence.")
    p_opp_field_goal = dy.Float32(description="The defence's field goal.")
    p_opp_touchdown = dy.Float32(description="The defence's touchdown.")


class WinProbabilityBacktest(OfPlay):
    """Each snap's win probability, from models that never saw its season."""

    model = dy.String(description="The model.")
    p_offense_wins = dy.Float64(min=0, max=1, description="The chance that the offence wins.")
    offense_won = dy.Bool(description="Whether it did.")


class PlayScoreboard(dy.Schema):
    """The play-level models' held-out scores."""

    target = dy.String(description="Next score, or win probability.")
    model = dy.String(description="The model.")
    stretch = dy.String(description="The whole game, or the end: of either half, or for wins of a one-score game.")
    plays = dy.Int64(description="The snaps scored.")
    forecast = dy.Float64(description="The mean forecast: of the next score's points, or of the offence's winning.")
    observed = dy.Float64(description="The mean of what happened.")
    log_loss = dy.Float64(description="Mean log loss.")
    calibration_error = dy.Float64(description="The mean gap between a 5% bin's centre and its observed rate.")


class FieldPosition(dy.Schema):
    """Held-out expected points, at the spots for which the published method gives figures."""

    model = dy.String(description="The model.")
    yards_to_goal = dy.String(description="The spot, or the band of them.")
    plays = dy.Int64(description="The snaps there.")
    observed = dy.Float64(nullable=True, description="The mean next score.")
    expected = dy.Float64(nullable=True, description="The mean expected points, with a touchdown as 7.")
