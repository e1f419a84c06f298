"""A small softmax network that can be told which of two states is the better one to be in.

No library offers that constraint on a sum over classes, and NumPy alone scores a state without a slow import.
Arrays hold one column for each example.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cfb_assets.plays.settings import NetworkSettings
from shared.ratings.logistic import softmax

BATCH, PAIRS = 1024, 128


@dataclass(frozen=True)
class Network:
    weights: list[np.ndarray]
    biases: list[np.ndarray]

    def activations(self, inputs: np.ndarray) -> list[np.ndarray]:
        """The inputs, each hidden layer, and last the logits."""
        layers = [inputs]
        for depth, (weight, bias) in enumerate(zip(self.weights, self.biases, strict=True), start=1):
            layer = weight @ layers[-1]
            layer += bias
            layers.append(np.tanh(layer, out=layer) if depth < len(self.weights) else layer)
        return layers

    def logits(self, inputs: np.ndarray) -> np.ndarray:
        return self.activations(inputs)[-1]


@dataclass(frozen=True)
class Ordering:
    """Pairs of inputs. The mean of `values` under the forecast has to be at least `gap` higher for `better`."""

    worse: np.ndarray
    better: np.ndarray
    gap: np.ndarray
    values: np.ndarray


class Penalties(NamedTuple):
    decay: float
    disorder: float


def train(
    inputs: np.ndarray, targets: np.ndarray, ordering: Ordering, settings: NetworkSettings, offset: bool = False
) -> Network:
    """Minimise cross-entropy with `targets` by Adam, from a fixed seed.

    With `offset`, the first input is added to the last class's logit, and the network learns only a correction.
    """
    rng = np.random.default_rng(0)
    sizes = list(pairwise([len(inputs), *settings.hidden, len(targets)]))
    shapes = [(fan_out, fan_in) for fan_in, fan_out in sizes] + [(fan_out, 1) for _, fan_out in sizes]
    # Each layer is a view of one array, so that Adam moves them all at once.
    ends = np.cumsum([rows * columns for rows, columns in shapes])
    parameters, mean, square = np.zeros((3, ends[-1]), np.float32)
    layers = [part.reshape(shape) for part, shape in zip(np.split(parameters, ends[:-1]), shapes, strict=True)]
    network = Network(layers[: len(sizes)], layers[len(sizes) :])
    for weight in network.weights[:-1]:
        weight[:] = rng.normal(0, weight.shape[1] ** -0.5, weight.shape)
    examples = np.ascontiguousarray(np.vstack([inputs, targets]).T, np.float32)
    pairs = np.ascontiguousarray(np.vstack([ordering.worse, ordering.better, ordering.gap]).T, np.float32)
    d, values = len(inputs), ordering.values.astype(np.float32)
    steps = min(settings.steps[0] + settings.passes * len(examples) // BATCH, settings.steps[1])
    # A prior of fixed precision counts for more when examples are few.
    penalties = Penalties(settings.shrinkage / len(examples), settings.ordering)
    for step, rows in zip(range(1, steps + 1), _batches(len(examples), rng), strict=False):
        batch = examples.take(rows, axis=0).T
        probe = pairs.take(rng.integers(len(pairs), size=PAIRS), axis=0).T
        sample = Ordering(probe[:d], probe[d:-1], probe[-1], values)
        slope = np.concatenate(gradients(network, batch[:d], batch[d:], sample, penalties, offset), axis=None)
        # A long quiet finish, without which the last batches leave expected points off by a tenth here and there.
        pace = settings.rate * min(step / 100, 1) * (1 - step / steps) ** 2 * (1 - 0.99**step) ** 0.5
        mean += 0.1 * (slope - mean)
        square += 0.01 * (slope * slope - square)
        parameters -= pace * mean / (np.sqrt(square) + 1e-8)
    return network


def gradients(
    network: Network, inputs: np.ndarray, targets: np.ndarray, pairs: Ordering, penalties: Penalties, offset: bool
) -> list[np.ndarray]:
    """By weight and then by bias, of the mean cross-entropy, the mean hinge on misordered pairs, and the decay."""
    layers, examples = network.activations(np.hstack([inputs, pairs.worse, pairs.better])), targets.shape[1]
    if offset:
        layers[-1][-1] += layers[0][0]
    p = softmax(layers.pop())
    mean = pairs.values @ p[:, examples:]
    worse, better = mean.reshape(2, -1)
    wrong = (worse + pairs.gap > better).astype(p.dtype) * (penalties.disorder / len(worse))
    hinge = p[:, examples:] * (pairs.values[:, None] - mean) * np.concatenate([wrong, -wrong])
    error = np.hstack([(p[:, :examples] - targets) / examples, hinge])
    ones = np.ones((error.shape[1], 1), error.dtype)  # a product with these is quicker than a sum
    by_weight: list[np.ndarray] = []
    by_bias: list[np.ndarray] = []
    for weight, layer in zip(reversed(network.weights), reversed(layers), strict=True):
        by_weight.insert(0, error @ layer.T + penalties.decay * weight)
        by_bias.insert(0, error @ ones)
        if layer is not layers[0]:
            error = weight.T @ error
            error *= np.subtract(1, np.square(layer, out=layer), out=layer)
    return by_weight + by_bias


def _batches(examples: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Whole passes over the examples, each in a new order."""
    batches = -(-examples // BATCH)
    while True:
        yield from np.resize(rng.permutation(examples), (batches, BATCH))
