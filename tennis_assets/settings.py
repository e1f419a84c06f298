"""Every model's settings. `pressbox tune tennis` refits them."""

from dataclasses import dataclass

import numpy as np

from shared.settings import setting


@dataclass(frozen=True)
class Filter:
    """Strength is in units of about 235 Elo points. The defaults are the men's."""

    debut_handicap: float = setting(0.0912, "How far below their official rank newcomers start.", 0)
    unranked_handicap: float = setting(1.46, "How far below the last ranked player unranked newcomers start.", 0)
    debut_variance: float = setting(2.15, "The variance of a newcomer's level.", 0)
    unranked_variance: float = setting(4.72, "The same, for one without a rank.", 0)
    level_variance: float = setting(0.103, "The variance that a level gains in a year.", 0)
    youth_variance: float = setting(0.0789, "What a year adds to that at age 20.", 0)
    form_variance: float = setting(0.175, "The variance of passing form.", 0)
    form_days: float = setting(45.5, "Days over which form fades.", 1)
    hard_variance: float = setting(0.0378, "The variance of a liking for hard courts.", 0)
    clay_variance: float = setting(0.384, "The variance of a liking for clay.", 0)
    grass_variance: float = setting(0.25, "The variance of a liking for grass.", 0)
    occasion_variance: float = setting(0.00849, "The variance of a liking for big events.", 0)
    speed_variance: float = setting(0.0115, "The variance of a liking for fast courts.", 0)
    drift_at_18: float = setting(0.738, "Level gained in a year at age 18.", -2, 2)
    drift_at_22: float = setting(0.191, "Level gained in a year at age 22.", -2, 2)
    drift_at_26: float = setting(0.0601, "Level gained in a year at age 26.", -2, 2)
    drift_at_34: float = setting(-0.135, "Level gained in a year at age 34.", -2, 2)
    absence_cost: float = setting(0.211, "Form lost to an absence, by the log of its length.", 0)
    absence_variance: float = setting(0.178, "The variance that an absence adds, likewise.", 0)
    rank_slope: float = setting(0.899, "The level that a unit of log rank stands for.", 0)
    rank_pull: float = setting(0.219, "The precision of the official rank, by the month.", 0)
    rank_pull_down: float = setting(0.3, "The share of that pull which acts downwards.", 0, 2)
    result_weight: float = setting(0.0943, "The weight of who won.", 0)
    result_weight_alone: float = setting(0.5, "The same, where the score is unknown.", 0)
    game_weight: float = setting(0.0844, "The weight of each game.", 0)
    game_weight_alone: float = setting(0.402, "The same, where there are no serve statistics.", 0)
    point_weight: float = setting(0.23, "The weight of each point.", 0)
    game_slope: float = setting(0.362, "Log-odds of a game for a unit of strength.", 0)
    point_slope: float = setting(0.173, "Log-odds of a point for a unit of strength.", 0)
    day_variance: float = setting(0.213, "The variance of the gap between two players on the day.", 0)
    outlier_damping: float = setting(0.0309, "How much less a very surprising match is trusted.", 0)
    minor_weight: float = setting(0.791, "The weight of lower-level, team and friendly matches.", 0)
    retirement_cost: float = setting(0.101, "Form lost by retiring from a match.", 0)
    home_advantage: float = setting(0.135, "Strength gained in one's own country.", 0)
    hindsight: float = setting(0.363, "Credit for how recent opponents have done since.", 0)
    hindsight_days: float = setting(150.0, "Days after which that credit has halved.", 1)


@dataclass(frozen=True)
class Filters:
    atp: Filter = Filter()
    wta: Filter = Filter(
        debut_handicap=0.259, unranked_handicap=4.21, debut_variance=2.91, unranked_variance=14.4,
        level_variance=0.156, youth_variance=0.119, form_variance=0.305, form_days=46.7,
        hard_variance=0.0167, clay_variance=0.215, grass_variance=0.28, occasion_variance=0.0162, speed_variance=0.0155,
        drift_at_18=0.497, drift_at_22=0.234, drift_at_26=0.133, drift_at_34=0.0128,
        absence_cost=0.343, absence_variance=0.192, rank_slope=0.893, rank_pull=0.107,
        result_weight=0.0861, game_weight=0.0503, game_weight_alone=0.329, point_weight=0.312,
        game_slope=0.381, point_slope=0.16, day_variance=0.604, outlier_damping=0.0659, minor_weight=0.97,
        retirement_cost=0.195, home_advantage=0.0996, hindsight=0.938, hindsight_days=33.1,
    )  # fmt: skip


@dataclass(frozen=True)
class Features:
    """A pair is how much evidence of nothing a running mean starts with, and the days over which evidence fades."""

    doubt_from_variance: float = setting(0.4, "How far the filter's variance makes a match harder to call.", 0)
    doubt_from_serve: float = setting(0.06, "How far a game built on the serve does.", 0)
    game_slope: float = setting(0.28, "Log-odds of a game for a unit of strength, as forecast.", 0)
    game_weight: float = setting(2.5, "A surprise in the share of games, beside one in the result.", 0)
    home_share: float = setting(0.35, "The share of an event's wild cards that marks its own country.", 0, 1)
    home_days: float = setting(700.0, "Days over which an event's wild cards fade.", 1)
    occasions: tuple[float, ...] = setting((-0.7, -0.3, 0.5), "Lower levels, qualifying, Masters; a Slam is 1.", -2, 2)
    carpet_as_grass: float = setting(0.3, "How far carpet plays as grass, and not as a hard court.", 0, 1)
    absence_days: float = setting(25.0, "The longest pause that costs no form in the filter.", 1, 700)
    break_days: float = setting(20.0, "The longest pause that `absence` overlooks.", 1, 700)
    loss_days: float = setting(7.0, "Days over which `recent_losses` fade.", 0.1)
    workload_days: tuple[float, ...] = setting((3.0, 14.0, 60.0), "The same, for games twice and for matches.", 0.1)
    practice_days: float = setting(30.0, "The same, for `surface_practice`.", 0.1)
    experience_days: float = setting(1000.0, "The same, for experience of the tour and of a surface.", 0.1)
    few_matches: float = setting(3.0, "Matches added to a player's count, for its log and for shares of it.", 0.1)
    points_slope: float = setting(12.0, "The strength that a unit of serve and return rating stands for.", 0)
    points_matches: float = setting(10.0, "A year's matches with statistics, for `points_rating` to count whole.", 0.1)
    level_change: tuple[float, float] = setting((0.1, 1500.0), "For `level_change`.", 0.01)
    rank_change: tuple[float, float] = setting((0.1, 180.0), "For `rank_change`.", 0.01)
    serve: tuple[float, float] = setting((5.0, 500.0), "For serve and return rates.", 0.1)
    speed: tuple[float, float] = setting((30.0, 1000.0), "For a venue's speed.", 0.1)
    leveller: tuple[float, float] = setting((30.0, 2500.0), "For playing up or down to opponents.", 0.1)
    rivalry: tuple[float, float] = setting((3.0, 1500.0), "For `head_to_head`.", 0.1)
    clutch: tuple[float, float] = setting((20.0, 1000.0), "For `clutch`.", 0.1)
    venue: tuple[float, float] = setting((3.0, 2000.0), "For `venue_record`.", 0.1)
    country_on_surface: tuple[float, float] = setting((30.0, 1500.0), "For `country_on_surface`.", 0.1)
    country_at_venue: tuple[float, float] = setting((10.0, 1500.0), "For `country_at_venue`.", 0.1)


@dataclass(frozen=True)
class Courts:
    """The share of points that a server usually wins: the tour's, plus the surface's."""

    atp: float = setting(0.63, "On the men's tour.", 0.4, 0.8)
    wta: float = setting(0.56, "On the women's.", 0.4, 0.8)
    hard: float = setting(0.008, "What a hard court adds.", -0.1, 0.1)
    clay: float = setting(-0.017, "What clay adds.", -0.1, 0.1)
    grass: float = setting(0.025, "What grass adds.", -0.1, 0.1)
    carpet: float = setting(0.02, "What carpet adds.", -0.1, 0.1)


@dataclass(frozen=True)
class Serve:
    """In shares of points."""

    serve_sd: float = setting(0.0443, "How much newcomers' serves differ.", 0.001, 0.2)
    return_sd: float = setting(0.0389, "How much their returns do.", 0.001, 0.2)
    yearly_sd: float = setting(0.0357, "How far either moves in a year.", 0.001, 0.2)
    match_sd: float = setting(0.0434, "How far a server's share strays in one match, beyond chance.", 0.001, 0.2)
    lasting_share: float = setting(0.818, "How much of a player's lean towards serve or return is forecast.", 0, 2)
    speed_share: float = setting(0.951, "How much of a venue's measured speed counts.", 0, 3)


@dataclass(frozen=True)
class Sets:
    """How the gap between two players' shares of service points varies. The defaults are the men's."""

    match_sd: float = setting(0.0673, "Its deviation from match to match, between well-known players.", 0, 0.2)
    doubt_sd: float = setting(0.0499, "The deviation that a unit of doubt adds to that.", 0, 0.2)
    set_sd: float = setting(0.0299, "Its deviation from set to set.", 0, 0.2)


@dataclass(frozen=True)
class SetsByTour:
    atp: Sets = Sets()
    wta: Sets = Sets(match_sd=0.08, doubt_sd=0.05, set_sd=0.03)


@dataclass(frozen=True)
class Fitting:
    shrinkage: float = setting(100.0, "The pull of every weight towards the filter on its own.", 0.01)
    below_tour_weight: float = setting(0.5, "The weight of a match outside the main tour.", 0, 1)
    yearly_decay: float = setting(0.8, "The weight that a season keeps a year later.", 0.01, 1)


@dataclass(frozen=True)
class Elo:
    k_scale: float = setting(250.0, "K is k_scale / (sets played + k_offset) ** k_shape.", 1, 2000)
    k_offset: float = setting(5.0, "Sets added to those played, in K.", 0.1)
    k_shape: float = setting(0.4, "How fast K falls with sets played.", 0, 1)
    proven_sets: float = setting(100.0, "An opponent with fewer sets than this counts for less.", 1)
    absence_days: float = setting(55.0, "The shortest absence that is penalised.", 1)
    absence_penalty: float = setting(1.0, "A multiple of the published 100 to 150 points.", 0)
    return_boost: float = setting(0.5, "The share by which K is raised on return, for the next weeks.", 0)

    def k(self, played: np.ndarray) -> np.ndarray:
        return self.k_scale / (played + self.k_offset) ** self.k_shape


@dataclass(frozen=True)
class Trials:
    elo: int = setting(40, "Optuna trials for the back-test's Elo. With 0, the `elo` settings are used.", 0, 1000)
    challengers: int = setting(8, "Optuna trials for each learned model beside the champion.", 0, 1000)


@dataclass(frozen=True)
class Settings:
    filter: Filters = Filters()
    features: Features = Features()
    champion: Fitting = Fitting()
    serve: Serve = Serve()
    courts: Courts = Courts()
    sets: SetsByTour = SetsByTour()
    elo: Elo = Elo()
    trials: Trials = Trials()
