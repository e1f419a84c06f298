"""Scores for probability forecasts of yes-or-no outcomes."""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import ArrayLike


class Gap(NamedTuple):
    mean: float
    standard_error: float


def losses(p: ArrayLike, happened: ArrayLike) -> np.ndarray:
    chance = np.asarray(p, dtype=float)
    return -np.log(np.where(happened, chance, 1 - chance).clip(1e-6))


def log_loss(p: ArrayLike, happened: ArrayLike) -> float:
    return float(losses(p, happened).mean())


def paired_gap(p: ArrayLike, other: ArrayLike, happened: ArrayLike) -> Gap:
    """How much higher the log loss of `p` is than that of `other`, on the same games."""
    gaps = losses(p, happened) - losses(other, happened)
    return Gap(float(gaps.mean()), float(gaps.std() / np.sqrt(len(gaps))) if len(gaps) > 1 else np.nan)


def calibration(p: ArrayLike, happened: ArrayLike, width: float = 0.05) -> pl.DataFrame:
    """Forecasts rounded to the nearest `width`: each `bin`, its mean `forecast`, the rate `observed`, and `count`."""
    frame = pl.DataFrame({"forecast": np.asarray(p, dtype=float), "observed": np.asarray(happened, dtype=float)})
    bins = frame.group_by(bin=(pl.col("forecast") / width).round() * width)
    return bins.agg(pl.col("forecast", "observed").mean(), count=pl.len()).sort("bin")


def calibration_error(p: ArrayLike, happened: ArrayLike) -> float:
    """The mean gap between a bin's centre and its observed rate. A constant forecast does well on this alone."""
    bins = calibration(p, happened)
    return float(np.average((bins["bin"] - bins["observed"]).abs(), weights=bins["count"]))


def chance_scores(p: ArrayLike, happened: ArrayLike) -> dict[str, float]:
    """The scores that need no scikit-learn, whose import takes a second."""
    chance, yes = np.asarray(p, dtype=float), np.asarray(happened, dtype=bool)
    return {
        "games": len(yes),
        "log_loss": log_loss(chance, yes),
        "brier": float(np.mean((chance - yes) ** 2)),
        "accuracy": float(np.mean((chance >= 0.5) == yes)),
        "calibration_error": calibration_error(chance, yes),
    }


def auc(p: ArrayLike, happened: ArrayLike) -> float:
    """The area under the ROC curve, or NaN if all outcomes are alike."""
    from sklearn.metrics import roc_auc_score

    yes = np.asarray(happened, dtype=bool)
    return float(roc_auc_score(yes, np.asarray(p))) if 0 < yes.mean() < 1 else float("nan")


def scores(p: ArrayLike, happened: ArrayLike) -> dict[str, float]:
    from sklearn.metrics import f1_score

    chance, yes = np.asarray(p, dtype=float), np.asarray(happened, dtype=bool)
    return chance_scores(chance, yes) | {
        "f1": float(f1_score(yes, chance >= 0.5, zero_division=0)),
        "auc": auc(chance, yes),
    }
