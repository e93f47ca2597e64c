"""Learning: hands keys to python-crfsuite and exports its weights. Only training imports this."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import pycrfsuite

from srl_spark.linear.index import build_index
from srl_spark.linear.model import export
from srl_spark.linear.symbols import NOTHING
from srl_spark.settings import Settings


class Learner(Settings):
    """One model's section of a training config."""

    templates: tuple[str, ...]
    algorithm: Literal["pa", "ap", "arow", "l2sgd", "lbfgs"] = "pa"
    parameters: dict[str, float] = {"max_iterations": 6}  # noqa: RUF012 (pydantic copies defaults)
    """crfsuite's own, by its names."""
    min_count: int = 2
    """Rarer features are not learned."""
    max_features: int = 300_000
    sharpness: float = 1.0
    """Multiplies the weights. Margin learners such as `pa` need about 3 to give probabilities."""
    beam: float = 8.0


class Weights(NamedTuple):
    keys: np.ndarray
    states: np.ndarray
    """float32 (keys, labels)"""
    transitions: np.ndarray


def train(learner: Learner, keys: np.ndarray, targets: np.ndarray, offsets: np.ndarray, path: Path) -> np.ndarray:
    """Write a crfsuite model to `path`. Its labels are `str(target)`, its attributes positions in the returned keys."""
    known, counts = np.unique(keys, return_counts=True)
    known = known[(counts >= learner.min_count) & (known != NOTHING)]
    index = build_index(known)
    names = np.empty(len(index.checks), object)
    names[index.find_all(known)] = [b"%d" % position for position in range(len(known))]
    slots = index.find_all(keys)

    trainer = pycrfsuite.Trainer(learner.algorithm, verbose=False)
    trainer.set_params({name: f"{value:g}" for name, value in learner.parameters.items()})
    trainer.set("feature.possible_transitions", True)
    for sequence in np.random.default_rng(0).permutation(len(offsets) - 1):
        rows = slice(offsets[sequence], offsets[sequence + 1])
        items = [list(filter(None, item)) for item in names[slots[rows]].tolist()]
        trainer.append(items, list(map(str, targets[rows].tolist())))
    _seed_crfsuite()
    trainer.train(str(path))
    return known


def _seed_crfsuite() -> None:
    """crfsuite shuffles with the C library's `rand` and has no seed of its own."""
    import ctypes

    ctypes.CDLL(None).srand(1)


def read_weights(path: Path, known: np.ndarray, labels: int) -> Weights:
    tagger = pycrfsuite.Tagger()
    with tagger.open(str(path)):
        dump = tagger.info()
    transitions = np.zeros((labels, labels), np.float32)
    for (before, after), weight in dump.transitions.items():
        transitions[int(before), int(after)] = weight
    features = np.array([(int(name), int(label)) for name, label in dump.state_features], np.int64).reshape(-1, 2)
    used, rows = np.unique(features[:, 0], return_inverse=True)
    states = np.zeros((len(used), labels), np.float32)
    states[rows, features[:, 1]] = list(dump.state_features.values())
    return Weights(known[used], states, transitions)


def fit(
    learner: Learner, keys: np.ndarray, targets: np.ndarray, offsets: np.ndarray, labels: Sequence[str]
) -> dict[str, np.ndarray]:
    """The arrays of a `LinearModel`. `targets` index `labels`, one an instance."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.crfsuite")
        weights = read_weights(path, train(learner, keys, targets, offsets, path), len(labels))
    states, transitions = weights.states * learner.sharpness, weights.transitions * learner.sharpness
    return export(learner.templates, labels, weights.keys, states, transitions, learner.max_features, learner.beam)
