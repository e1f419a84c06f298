"""Logistic regression, a random forest, XGBoost, their vote, and a forest on principal components."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from nba_assets.study.features import FEATURES
from shared.evaluation.quick_plots import bar_chart
from shared.evaluation.tracking import Report

NAMES = ("logistic", "random_forest", "xgboost", "soft_vote", "pca_forest")
TRAINING_SEASONS = 8


@dataclass(frozen=True)
class Classifier:
    pipeline: Any

    def predict(self, frame: pl.DataFrame, /) -> np.ndarray:
        return self.pipeline.predict_proba(frame.select(FEATURES).to_numpy())[:, 1]


def recent(games: pl.DataFrame) -> pl.DataFrame:
    return games.filter(pl.col("season") > pl.col("season").max() - TRAINING_SEASONS)


def preparation() -> list[Any]:
    """Steps that learn from the data, and so must be fitted inside each fold."""
    from sklearn.impute import SimpleImputer
    from sklearn.preprocessing import StandardScaler

    return [SimpleImputer(keep_empty_features=True), StandardScaler()]


def build(name: str) -> Any:
    from sklearn.calibration import CalibratedClassifierCV
    from sklearn.decomposition import PCA
    from sklearn.ensemble import RandomForestClassifier, VotingClassifier
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import TimeSeriesSplit
    from sklearn.pipeline import make_pipeline
    from xgboost import XGBClassifier

    forest = RandomForestClassifier(100, min_samples_leaf=25, max_samples=0.35, random_state=42)
    learners = {
        "logistic": LogisticRegression(C=0.05, max_iter=500),
        "random_forest": forest,
        "xgboost": XGBClassifier(
            n_estimators=120, learning_rate=0.04, max_depth=3, min_child_weight=10, max_bin=64, n_jobs=1
        ),
    }
    if name == "pca_forest":
        return make_pipeline(*preparation(), PCA(0.95), forest)
    if name == "soft_vote":
        return VotingClassifier([(member, build(member)) for member in learners], voting="soft")
    return CalibratedClassifierCV(make_pipeline(*preparation(), learners[name]), cv=TimeSeriesSplit(3))


def fit_classifier(name: str, games: pl.DataFrame) -> Classifier:
    games = recent(games)
    return Classifier(build(name).fit(games.select(FEATURES).to_numpy(), games["a_won"].cast(pl.Int8).to_numpy()))


def describe_components(model: Classifier) -> Report:
    """How many components hold 95% of the variance, what the forest makes of each, and its largest loading."""
    pca, forest = model.pipeline[-2], model.pipeline[-1]
    table = pl.DataFrame(
        {
            "component": np.arange(1, pca.n_components_ + 1),
            "variance_share": pca.explained_variance_ratio_,
            "importance": forest.feature_importances_,
            "leading_feature": [FEATURES[place] for place in np.abs(pca.components_).argmax(axis=1)],
        }
    )
    return Report({"components": pca.n_components_}, tables={"components": table})


def mutual_information(games: pl.DataFrame) -> Report:
    """The features, ranked by how much each alone tells about the winner."""
    from sklearn.feature_selection import mutual_info_classif

    x = preparation()[0].fit_transform(games.select(FEATURES).to_numpy())
    nats = mutual_info_classif(x, games["a_won"].to_numpy(), n_neighbors=10, random_state=0)
    table = pl.DataFrame({"feature": FEATURES, "information": nats}).sort(
        "information", "feature", descending=[True, False]
    )
    chart = bar_chart("Mutual information with the winner", dict(table.rows()), "Nats")
    return Report({"most_information": nats.max()}, {"mutual_information": chart}, {"mutual_information": table})
