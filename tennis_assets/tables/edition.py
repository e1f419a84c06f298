"""The tables after the cut: ratings, features, editions and back-tests."""

from collections.abc import Mapping
from typing import Any

import dataframely as dy

from shared.data import tables
from shared.data.tables import family
from tennis_assets.features.glossary import FEATURES, FROM_ODDS, FROM_RESULTS
from tennis_assets.pricing import SURFACES


def _gaps(meanings: Mapping[str, str]) -> Any:
    return family({name: dy.Float32(description=f"Side a less side b: {text}.") for name, text in meanings.items()})


_SurfaceRatings: Any = family(
    {f"{s}_rating": dy.Float64(nullable=True, description=f"The rating on {s}.") for s in SURFACES}
)
_SurfaceRanks: Any = family({f"{s}_rank": dy.Int32(description=f"The place by rating on {s}.") for s in SURFACES})
_Features: Any = _gaps(FEATURES)
_EloFeatures: Any = _gaps(FROM_RESULTS | FROM_ODDS)


class RecentMatches(tables.ByLeague):
    """The last four weeks' main-draw matches, in order of play, which draws follow."""

    source = dy.String(description="The source.")
    event_id = dy.String(nullable=True, description="The tournament's id.")
    event = dy.String(nullable=True, description="Its name.")
    surface = dy.String(description="hard, clay, grass or carpet.")
    best_of = dy.Int8(description="The most sets that could be played.")
    round = dy.String(nullable=True, description="The round.")
    stage = dy.Int8(description="The round's place in its event.")
    date = dy.Date(description="The match's day, or the latest that it could be.")
    winner_id = dy.String(description="The winner.")
    loser_id = dy.String(description="The loser.")


class Tournaments(tables.ByLeague):
    """Each main-tour event as it was last played, for questions that only name it."""

    venue = dy.String(description="Its name, without case, punctuation or prize money.")
    event = dy.String(description="Its name.")
    surface = dy.String(description="hard, clay, grass or carpet.")
    best_of = dy.Int8(description="The most sets that could be played.")


class Predictions(tables.Predictions):
    """The coming matches. The home side is the one listed first."""

    start_time = dy.Datetime(nullable=True, time_zone="UTC", description="When it is due to start, if known.")
    event_id = dy.String(description="The tournament's id in the results or, before it has any, in the schedule.")
    event = dy.String(description="The tournament.")
    round = dy.String(description="The round, as in `matches`.")
    surface = dy.String(description="hard, clay, grass or carpet.")
    best_of = dy.Int8(description="The most sets that can be played.")
    home_margin = dy.Float64(nullable=True, description="The home side's expected lead in games.")
    total = dy.Float64(description="The games expected of both sides.")
    serve_level = dy.Float64(description="The share of service points expected, as a mean of the two players'.")


class TitleOdds(tables.TitleOdds):
    """Each entrant's chances in each draw that is not over."""

    event = dy.String(description="The tournament.")
    line = dy.Int32(description="The player's place on the sheet, from 1.")
    lines = dy.Int32(description="The lines on the sheet, byes included.")
    last_64 = dy.Float64(
        nullable=True, description="The chance of reaching that round, where the draw starts before it."
    )
    last_32 = dy.Float64(nullable=True, description="Likewise.")
    last_16 = dy.Float64(nullable=True, description="Likewise.")
    quarter_final = dy.Float64(description="The chance of reaching the quarter-finals.")
    semi_final = dy.Float64(description="The chance of reaching the semi-finals.")
    final = dy.Float64(description="The chance of reaching the final.")
    title = dy.Float64(description="The chance of winning it.")


class MatchRatings(tables.ByLeague):
    """Both players' ratings around each match, on the scale of the rankings."""

    listing = dy.Int32(description="The match, in `known_matches`.")
    winner_rating = dy.Float32(description="The winner's rating across surfaces, before the match.")
    loser_rating = dy.Float32(description="The loser's.")
    winner_rating_after = dy.Float32(description="The winner's, after it.")
    loser_rating_after = dy.Float32(description="The loser's.")


class Elo(tables.ByLeague):
    listing = dy.Int32(description="The match, in `known_matches`.")
    date = dy.Date(description="The match's day, or the latest that it could be.")
    event = dy.String(nullable=True, description="The tournament.")
    id = dy.String(description="The player. Each match has a row for both.")
    name = dy.String(description="The player's name.")
    won = dy.Bool(description="Whether the player won.")
    elo = dy.Float32(description="Elo by set, before the match.")
    elo_after = dy.Float32(description="The same, after it.")
    sets = dy.Int32(description="Sets played before the match.")
    court_elo = dy.Float32(description="Clay or non-clay Elo, as the match was.")
    court_sets = dy.Int32(description="Sets played on that kind of court.")
    recent_elo = dy.Float32(description="Elo over the last nine months on that kind of court.")
    mixed_elo = dy.Float32(description="The mean of overall and court Elo, from 50 sets on that kind of court.")
    mixed_elo_2 = dy.Float32(description="The mean of those and the nine-month Elo, from 20 recent sets.")
    margin_elo = dy.Float32(description="Elo by the gap in games.")
    peak_elo = dy.Float32(description="The highest `elo_after` so far.")
    days_since_peak = dy.Int32(description="Days since then.")


class _Labelled(tables.Pairing):
    season = dy.Int32(description="The season.")
    a_won = dy.Bool(description="Whether side a won.")
    best_of = dy.Int8(description="The most sets that could be played.")
    main_tour = dy.Bool(description="Whether it is a main-draw match of a tour event. Back-tests score these.")


class Features(_Labelled, _Features):
    """What the champion knew before each completed match on or near the tour."""

    listing = dy.Int32(description="The match, in `known_matches`.")
    doubt = dy.Float32(description="How far the two players, together, make the match harder to call.")
    serve_level = dy.Float32(description="The share of service points expected, as a mean of the two players'.")


class FixtureFeatures(tables.Pairing, _Features):
    """The same, before each coming match."""

    best_of = dy.Int8(description="The most sets that can be played.")
    doubt = dy.Float32(description="How far the two players, together, make the match harder to call.")
    serve_level = dy.Float32(description="The share of service points expected, as a mean of the two players'.")


class PlayerFeatures(
    tables.ByLeague,
    family({name: dy.Float64(description=f"The player's own: {text}.") for name, text in FEATURES.items()}),  # type: ignore[misc]
):
    """The champion's features for each current player, before an opening match at a neutral tour event."""

    id = dy.String(description="The player.")
    surface = dy.String(description="hard, clay or grass.")
    doubt = dy.Float64(description="How far the player makes a match harder to call.")


class _Meetings(tables.ByLeague):
    a_id = dy.String(description="The player with the lower id.")
    b_id = dy.String(description="The other.")
    a_wins = dy.Int32(description="Completed matches that a has won against b.")
    b_wins = dy.Int32(description="Those that b has won.")


class Rivalries(_Meetings):
    """Current players who have met."""

    head_to_head = dy.Float64(description="Side a's results beyond the filter's forecast in those meetings.")


class HeadToHead(_Meetings):
    """What earlier meetings add to a price."""

    edge = dy.Float64(description="Added to a's lead in score.")


class PlayerScores(tables.ByLeague):
    """The numbers from which any pairing is priced."""

    id = dy.String(description="The player.")
    surface = dy.String(description="hard, clay or grass.")
    best_of = dy.Int8(description="3 or 5.")
    score = dy.Float64(description="The champion's weights times the player's features.")
    doubt = dy.Float64(description="Shrinks a lead in score.")
    stretch = dy.Float64(description="Widens a lead in a longer match.")


class ServeRatings(tables.ByLeague):
    """The numbers from which any pairing's sets and games are priced."""

    id = dy.String(description="The player.")
    surface = dy.String(description="hard, clay or grass.")
    serve_points_won = dy.Float64(description="The share of service points, against the mean of the leading 50.")
    return_points_won = dy.Float64(description="The share of return points, likewise.")
    serve_level = dy.Float64(description="The player's part of a match's mean share of service points.")
    match_variance = dy.Float64(description="The player's part of the variance of the gap in those shares, by match.")
    set_sd = dy.Float64(description="That gap's deviation from set to set.")


class _Profile(_SurfaceRatings):
    country = dy.String(nullable=True, description="The country code.")
    age = dy.Int32(nullable=True, description="Age in years.")
    official_rank = dy.Int32(
        nullable=True, description="The tour's own rank, where an event of the last two weeks lists it."
    )
    matches_played = dy.Int32(description="Matches rated.")
    last_match = dy.Date(description="The day of the last, or the latest that it could be.")


class _Named(tables.ByLeague):
    id = dy.String(description="The player.")
    name = dy.String(description="The player's name.")


class Players(_Named, _Profile):
    """Current players, and retired ones with a long career on the tour."""

    rating_week_ago = dy.Float64(nullable=True, description="The rating seven days earlier, if ranked then.")
    rating = dy.Float64(nullable=True, description="The rating across surfaces. Null after two years without a match.")
    fame = dy.Float64(description="Wins on the main tour, each fading over about three years.")
    ranked = dy.Bool(description="Whether the player is active, and has played enough to be ranked.")


class Rankings(tables.Rankings, _SurfaceRanks, _Profile):
    """Active players, overall and by surface, beside the official rank."""


class RatingHistory(tables.RatingHistory):
    """The leading players' ratings over the last year, week by week."""


class Careers(tables.ByLeague):
    """Each listed player's rating, month by month."""

    id = dy.String(description="The player.")
    date = dy.Date(description="The player's last match of the month.")
    rating = dy.Int16(description="The rating after it.")


class Spellings(tables.Spellings):
    """The names that look-ups accept."""

    fame = dy.Float64(description="As in `players`. Of two who share a surname, the far better known is meant.")


class EloFeatures(_Labelled, _EloFeatures):
    """The published method's features, with Elo's settings tuned on the development seasons."""

    fewest_sets = dy.Int32(description="Sets played so far by the less experienced player.")


class SetsScoreboard(tables.ByLeague):
    model = dy.String(description="actual, champion, independent_points, or independent_sets from the match's chance.")
    played = dy.Int64(description="Main-tour matches after the development seasons, played out in full sets.")
    straight_sets = dy.Float64(description="The share won in straight sets.")
    games = dy.Float64(nullable=True, description="The mean total of games.")
    tiebreak = dy.Float64(nullable=True, description="The share with a tiebreak.")
    set_score_log_loss = dy.Float64(nullable=True, description="Log loss on the score in sets.")


class Staking(tables.ByLeague):
    model = dy.String(description="The model.")
    bets = dy.Int64(description="Bets placed.")
    roi = dy.Float64(nullable=True, description="Profit per unit staked.")
    roi_low = dy.Float64(nullable=True, description="The low end of its 95% interval.")
    roi_high = dy.Float64(nullable=True, description="The high end.")
    verdict = dy.String(description="What that interval allows one to say.")
