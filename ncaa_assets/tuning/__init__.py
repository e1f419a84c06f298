"""What `pressbox tune ncaa` refits."""

from collections.abc import Callable
from typing import Any

from ncaa_assets import MEN, WOMEN
from ncaa_assets.tuning import games, march
from shared.ratings.tuning import Losses, Study

LAST_REGULAR_SEASON, LAST_TOURNAMENT, LAST_FIELD, LAST_PICK_RATES = 2022, 2010, 2019, 2024
"""The last of each that is for development. Pick rates reach no forecast."""
SQUARED = "squared error"
FILTER = "*_variance surprise_cap carry_over long_memory memory_decay newcomer_gap"
TOTALS = "*daily_variance carry_over long_memory *summer_variance measure_prior_games"
RESUMES = "net_results weight_sd bubble_width field_wins_head_start thin_record home_* game_sd"
RATED, MEASURED, PAST = "known_games known_teams", "known_games features", "known_games known_teams known_fields"


def _study(
    name: str, section: str, settings: str, tables: str, prepare: Callable[..., Losses],
    through: int = LAST_REGULAR_SEASON, measure: str = "log loss", league: str = MEN,
) -> Study:  # fmt: skip
    def of_league(*given: Any) -> Losses:
        return prepare(*(table.filter(league=league) for table in given[:-1]), given[-1])

    return Study(name, league, [section + one for one in settings.split()], tables.split(), of_league, through, measure)


LEAGUES = {"men": MEN, "women": WOMEN}
STUDIES = (
    _study("box-scores", "", "ratings.per_point.* *_worth", "known_games", games.of_box_scores, measure=SQUARED),
    *(
        _study(f"filter-{who}", f"ratings.{who}.", FILTER, RATED, games.of_ratings, league=league)
        for who, league in LEAGUES.items()
    ),
    _study("tendencies", "ratings.", "home_court* edge_* shooting_prior_games", RATED, games.of_ratings),
    _study("curve", "champion.", "slope bend", "features", games.of_first_curve),
    _study("champion", "champion.", "close_margin *shrinkage slope_sd bend_sd", "features", games.of_champion),
    _study("tournament", "champion.", "*_scale_sd *_weight_sd", "features", games.of_tournaments, LAST_TOURNAMENT),
    _study("elo", "elo.", "k home_advantage carry_over", "known_games", games.of_elo),
    *(
        _study(f"totals-{who}", f"scoring.{who}.", TOTALS, MEASURED, games.of_totals, measure=SQUARED, league=league)
        for who, league in LEAGUES.items()
    ),
    _study("committee", "selection.", "weights.*", "team_sheets", march.of_first_committee, LAST_FIELD),
    _study("resumes", "selection.", RESUMES, f"{PAST} team_form", march.of_resumes, LAST_FIELD),
    _study("bids", "selection.", "noise unlisted_variance", f"{PAST} team_sheets", march.of_bids, LAST_FIELD),
    Study(
        "crowd", MEN, ["crowd.*"], ["source_files", "all_spellings", "known_fields", "features", "team_form"],
        march.of_crowd, LAST_PICK_RATES, SQUARED,
    ),
)  # fmt: skip
