"""Learns a chain CRF by AdaGrad with feature dropout, on the decoder's pruned lattice.

crfsuite weighs every pair of labels at every step, and has no dropout. Its quick learners also leave the wrong
labels close together, so that the decoder can prune little. docs/models.md compares the two.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from srl_spark.errors import SrlError
from srl_spark.linear.chain import Lattice, find_marginals, make_lattice, viterbi
from srl_spark.linear.jit import compiled, helper, inline
from srl_spark.linear.learner import Features, Learner, Weights
from srl_spark.linear.model import constrained
from srl_spark.linear.symbols import combine

_DEFAULTS = {"max_iterations": 6, "rate": 0.1, "dropout": 0.2}
_BEAM = np.float32(7)
_NEGLIGIBLE = 0.01
"""Smaller gradients are skipped, which keeps the rows sparse."""


class Table(NamedTuple):
    weights: np.ndarray
    squares: np.ndarray
    """Each weight's sum of squared gradients."""


class Schedule(NamedTuple):
    """One epoch."""

    sequences: np.ndarray
    rates: np.ndarray
    dropout: float
    seed: int


def learn(
    learner: Learner, features: Features, targets: np.ndarray, offsets: np.ndarray, labels: Sequence[str]
) -> Weights:
    if unknown := set(learner.parameters) - set(_DEFAULTS):
        raise SrlError(f"adagrad has no parameter {min(unknown)!r}. Use {', '.join(_DEFAULTS)}.")
    iterations, rate, dropout = (_DEFAULTS | learner.parameters).values()
    count, sequences, epochs = len(labels), len(offsets) - 1, int(iterations)
    states = Table(*(np.zeros((len(features.keys), count), np.float32) for _ in Table._fields))
    moves = Table(constrained(np.zeros((count, count)), labels, count), np.zeros((count + 1, count), np.float32))
    longest = int(np.diff(offsets).max())
    lattice, scores = make_lattice(longest, count), np.empty((longest, count), np.float32)
    kept = np.empty((longest, features.numbers.shape[1]), np.uint32)
    random = np.random.default_rng(0)
    for epoch, rates in enumerate(np.linspace(rate, rate / 10, epochs * sequences).reshape(epochs, -1)):
        schedule = Schedule(random.permutation(sequences), rates, float(dropout), epoch)
        _run_epoch(schedule, features.numbers, targets, offsets, states, moves, lattice, kept, scores)
    return Weights(features.keys[1:], states.weights[1:], np.where(moves.weights < -1e6, 0, moves.weights)[:-1])


@compiled
def _run_epoch(
    schedule: Schedule,
    numbers: np.ndarray,
    targets: np.ndarray,
    offsets: np.ndarray,
    states: Table,
    moves: Table,
    lattice: Lattice,
    kept: np.ndarray,
    scores: np.ndarray,
) -> None:
    boost, threshold = np.float32(1 / (1 - schedule.dropout)), np.int64(schedule.dropout * 2**62)
    for step in range(len(schedule.sequences)):
        start, end = offsets[schedule.sequences[step]], offsets[schedule.sequences[step] + 1]
        for position in range(end - start):
            row, noise = scores[position], combine(schedule.seed, start + position)
            for label in range(len(row)):
                row[label] = 0
            for template in range(numbers.shape[1]):
                kept[position, template] = numbers[start + position, template] * (
                    combine(noise, template) >> 1 >= threshold
                )
            for feature in kept[position]:
                for label in range(len(row)):
                    row[label] += boost * states.weights[feature, label]
        if end > start:
            viterbi(scores[: end - start], moves.weights, _BEAM, lattice)
            find_marginals(scores[: end - start], moves.weights, lattice)
            _update(states, moves, lattice, kept, scores, targets[start:end], schedule.rates[step])


@helper
def _update(
    states: Table,
    moves: Table,
    lattice: Lattice,
    kept: np.ndarray,
    marginals: np.ndarray,
    targets: np.ndarray,
    rate: float,
) -> None:
    """Move the weights from the expected counts towards the observed ones."""
    ends, labels = lattice.ends, lattice.labels
    for position in range(len(targets)):
        target = targets[position]
        for label in range(marginals.shape[1]):
            gradient = (label == target) - marginals[position, label]
            if abs(gradient) > _NEGLIGIBLE:
                for feature in kept[position]:
                    if feature:
                        _step(states, feature, label, gradient, rate)
        if not position:
            continue
        observed = 1.0
        for node in range(ends[position], ends[position + 1]):
            label, top, total = labels[node], -1e9, 0.0
            if marginals[position, label] < _NEGLIGIBLE:
                continue
            for before in range(ends[position - 1], ends[position]):
                lattice.backward[before] = lattice.forward[before] + moves.weights[labels[before], label]
                top = max(top, lattice.backward[before])
            for before in range(ends[position - 1], ends[position]):
                lattice.backward[before] = np.exp(lattice.backward[before] - top)
                total += lattice.backward[before]
            for before in range(ends[position - 1], ends[position]):
                expected = marginals[position, label] * lattice.backward[before] / total
                if label == target and labels[before] == targets[position - 1]:
                    observed -= expected
                elif expected > _NEGLIGIBLE:
                    _step(moves, labels[before], label, -expected, rate)
        _step(moves, targets[position - 1], target, observed, rate)


@inline
def _step(table: Table, row: int, label: int, gradient: float, rate: float) -> None:
    table.squares[row, label] += gradient * gradient
    table.weights[row, label] += rate * gradient / np.sqrt(table.squares[row, label] + np.float32(0.3))
