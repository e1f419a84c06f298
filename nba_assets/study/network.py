"""The 512-256-128 network, trained with Keras on JAX. It needs the `neural` extra to train, but not to predict."""

import os
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

import numpy as np
import polars as pl

from nba_assets.study.classifiers import preparation, recent
from nba_assets.study.features import FEATURES
from shared.evaluation.plots import chart, png
from shared.evaluation.tracking import Report

SETTINGS = {"learning_rate": 1e-4, "batch_size": 128, "dropout": 0.2, "patience": 4, "most_epochs": 40}


def installed() -> bool:
    return all(find_spec(name) for name in ("keras", "jax"))


@dataclass(frozen=True)
class Network:
    prepare: Any
    weights: list[np.ndarray]
    history: dict[str, list[float]]

    def predict(self, frame: pl.DataFrame, /) -> np.ndarray:
        x = self.prepare.transform(frame.select(FEATURES).to_numpy())
        *hidden, (kernel, bias) = zip(self.weights[::2], self.weights[1::2], strict=True)
        for layer, offset in hidden:
            x = np.clip(x @ layer + offset, 0, 6)
        lose, win = (x @ kernel + bias).T
        return 1 / (1 + np.exp(lose - win))


def fit_network(games: pl.DataFrame) -> Network:
    """Train on the first four fifths in order of play, and keep the weights that did best on the last."""
    os.environ.setdefault("KERAS_BACKEND", "jax")
    import keras
    from sklearn.pipeline import make_pipeline

    games = recent(games)
    x, won, cut = games.select(FEATURES).to_numpy(), games["a_won"].cast(pl.Int32).to_numpy(), int(0.8 * games.height)
    prepare = make_pipeline(*preparation()).fit(x[:cut])
    x = prepare.transform(x).astype(np.float32)
    keras.utils.set_random_seed(0)
    model = keras.Sequential(
        [
            keras.Input((len(FEATURES),)),
            keras.layers.Dense(512, "relu6"),
            keras.layers.Dropout(SETTINGS["dropout"]),
            keras.layers.Dense(256, "relu6"),
            keras.layers.Dropout(SETTINGS["dropout"]),
            keras.layers.Dense(128, "relu6"),
            keras.layers.Dense(2, "softmax"),
        ]
    )
    model.compile(keras.optimizers.Adam(SETTINGS["learning_rate"]), "sparse_categorical_crossentropy")
    run = model.fit(
        x[:cut],
        won[:cut],
        validation_data=(x[cut:], won[cut:]),
        batch_size=SETTINGS["batch_size"],
        epochs=SETTINGS["most_epochs"],
        callbacks=[keras.callbacks.EarlyStopping(patience=SETTINGS["patience"], restore_best_weights=True)],
        verbose=0,
    )
    return Network(prepare, model.get_weights(), run.history)


def training_curve(model: Network) -> Report:
    axes = chart("Training the network", "Epoch", "Log loss")
    epochs = np.arange(1, len(model.history["loss"]) + 1)
    best = epochs[np.argmin(model.history["val_loss"])]
    axes.plot(epochs, model.history["loss"], label="Training games")
    axes.plot(epochs, model.history["val_loss"], label="Later games")
    axes.axvline(best, color="grey", linestyle=":", label="Weights kept")
    axes.legend()
    return Report({"best_epoch": best}, {"training_curve": png(axes)})
