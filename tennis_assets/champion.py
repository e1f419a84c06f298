"""The champion: a logistic regression without intercept on the differences between two players' features."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl
from scipy.special import expit

from shared.evaluation.tracking import Report
from shared.ratings.logistic import fit_logistic
from tennis_assets.features.glossary import FEATURES
from tennis_assets.features.players import SUMMED, features, match_features
from tennis_assets.matches.rounds import MAIN_TOUR, NEAR_THE_TOUR
from tennis_assets.ratings.conditions import BEST_OF_FIVE
from tennis_assets.ratings.standings import LEAD, Standings
from tennis_assets.ratings.strength import LOG_ODDS
from tennis_assets.settings import Fitting
from tennis_assets.sides import SIDES, pairings

c = pl.col

TRAINED_ON = ("season", "main_tour", "best_of", "doubt", "a_won", *FEATURES)


@dataclass(frozen=True)
class Champion:
    weights: dict[str, float]

    def predict(self, frame: pl.DataFrame) -> np.ndarray:
        return expit(_design(frame, list(self.weights)) @ list(self.weights.values()))


def describe(standings: Standings) -> dict[str, pl.DataFrame]:
    """Side a's features less side b's for the matches to learn from and those to come, and each player's own today."""
    line, probes, coming = standings.run.line, standings.probes, standings.coming
    named = {name: values.astype(float) for name, values in features(standings.run)}
    gaps = pl.concat([standings.past.results["features"], match_features(line, named.items())])
    ahead = {name: values[coming] @ [1, 1 if name in SUMMED else -1] for name, values in named.items()}
    today = {name: values[probes, 0] for name, values in named.items()}
    return {
        "features": labelled(standings.matches, gaps),
        "fixture_features": line.matches[coming]
        .select("date", "event_id", "best_of", a_id="winner_id", b_id="loser_id")
        .with_columns(**ahead),
        "player_features": line.matches[probes].select("surface", id="winner_id").with_columns(**today),
    }


def labelled(matches: pl.DataFrame, gaps: pl.DataFrame) -> pl.DataFrame:
    """`match_features`, beside the matches that they describe."""
    labels = pairings(matches, "listing", "best_of", main_tour=MAIN_TOUR, near=NEAR_THE_TOUR)
    return labels.filter("near").drop("near").with_columns(gaps)


def rivalries(standings: Standings) -> pl.DataFrame:
    """The `head_to_head` feature today, for each pair of current players who have met."""
    (prior, days), current = standings.settings.features.rivalry, standings.everyone.filter("priced").sort("id")
    place = np.full(standings.everyone.height, -1)
    place[current["number"]] = np.arange(current.height)
    winner, loser = (pl.lit(place[standings.by_match[f"{side}_number"]]) for side in SIDES)
    fading = ((c("day") - (standings.as_of + LEAD)).dt.total_days() / days).exp()
    a_won = c("winner") < c("loser")
    pairs = (
        standings.by_match.select("finish", "day", "surprise", "information", winner=winner, loser=loser)
        .filter(c("finish") == "completed", c("winner") >= 0, c("loser") >= 0)
        .select(
            c("information") * fading,
            c("surprise") * fading * (2 * a_won - 1),
            pair=pl.min_horizontal("winner", "loser") * current.height + pl.max_horizontal("winner", "loser"),
            a_wins=a_won,
            b_wins=~a_won,
        )
        .group_by("pair")
        .sum()
        .sort("pair")
    )
    return pairs.with_columns(
        a_id=current["id"][pairs["pair"] // current.height],
        b_id=current["id"][pairs["pair"] % current.height],
        head_to_head=c("surprise") / 2 / (prior + c("information")),
    )


def train(table: pl.DataFrame, fitting: Fitting) -> Champion:
    """With no rows, the result is the filter on its own."""
    names = list(FEATURES)
    recency = fitting.yearly_decay ** (c("season").max() - c("season"))
    importance = (
        table.select(recency * pl.when("main_tour").then(1).otherwise(fitting.below_tour_weight)).to_series().to_numpy()
    )
    prior = [LOG_ODDS * (name == "strength") for name in names]
    weights = fit_logistic(_design(table, names), table["a_won"], prior, fitting.shrinkage, importance)
    return Champion(dict(zip(names, weights, strict=True)))


def report(model: Champion, table: pl.DataFrame, fitting: Fitting) -> Report:
    """The weights, and scores on the last of their seasons from weights fitted without it."""
    from shared.evaluation.quick_plots import bar_chart
    from shared.evaluation.walk_forward import last_season_report

    weights = dict(sorted(model.weights.items(), key=lambda item: -abs(item[1])))
    learned = Report(
        plots={"weights": bar_chart("The champion's weights", weights, "Log-odds for one unit")},
        tables={"weights": pl.DataFrame({"feature": list(weights), "weight": list(weights.values())})},
    )
    return learned | last_season_report(table, partial(train, fitting=fitting))


def price_tables(model: Champion, today: pl.DataFrame, rivals: pl.DataFrame) -> dict[str, pl.DataFrame]:
    """The numbers that `pricing` needs. Best of five is priced as at a Grand Slam, where nearly all of it is played."""
    ordinary = pl.sum_horizontal(c(name) * weight for name, weight in model.weights.items())
    at_slam = ordinary + c("strength") * model.weights["strength_at_slam"]
    scores = pl.concat(
        today.select("id", c("surface").cast(pl.String), "doubt", best_of=best_of, score=score, stretch=stretch)
        for best_of, score, stretch in ((3, ordinary, 1.0), (5, at_slam, BEST_OF_FIVE))
    )
    edges = rivals.with_columns(edge=(c("head_to_head") * model.weights["head_to_head"]).round(4))
    return {"player_scores": scores.sort("id", "surface", "best_of"), "head_to_head": edges}


def _design(table: pl.DataFrame, names: list[str]) -> np.ndarray:
    stretch = pl.when(c("best_of") == 5).then(BEST_OF_FIVE).otherwise(1.0) / (1 + c("doubt").cast(pl.Float64)).sqrt()
    design = table.select(names).to_numpy(writable=True)
    design *= table.select(stretch).to_numpy()
    return design
