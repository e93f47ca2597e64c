"""The bridge to python-crfsuite, which learns from numbered features. Only training imports this."""

import ctypes
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pycrfsuite

from srl_spark.errors import SrlError
from srl_spark.linear.learner import Features, Learner, Weights


def learn(
    learner: Learner, features: Features, targets: np.ndarray, offsets: np.ndarray, labels: Sequence[str]
) -> Weights:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.crfsuite")
        train(learner, features, targets, offsets, path)
        return read_weights(path, features, len(labels))


def train(learner: Learner, features: Features, targets: np.ndarray, offsets: np.ndarray, path: Path) -> None:
    """Write a crfsuite model whose labels and attributes are the numbers of targets and features."""
    trainer = pycrfsuite.Trainer(learner.algorithm, verbose=False)
    if unknown := set(learner.parameters) - set(trainer.params()):
        raise SrlError(f"{learner.algorithm} has no parameter {min(unknown)!r}. Use {', '.join(trainer.params())}.")
    trainer.set_params({name: f"{value:g}" for name, value in learner.parameters.items()})
    trainer.set("feature.possible_transitions", True)
    names = np.array([None, *(b"%d" % number for number in range(1, len(features.keys)))], object)
    for sequence in np.random.default_rng(0).permutation(len(offsets) - 1):
        rows = slice(offsets[sequence], offsets[sequence + 1])
        items = [list(filter(None, item)) for item in names[features.numbers[rows]].tolist()]
        trainer.append(items, list(map(str, targets[rows].tolist())))
    ctypes.CDLL(None).srand(1)  # crfsuite shuffles with the C library's `rand`, and has no seed of its own
    trainer.train(str(path))


def read_weights(path: Path, features: Features, labels: int) -> Weights:
    tagger = pycrfsuite.Tagger()
    with tagger.open(str(path)):
        dump = tagger.info()
    transitions = np.zeros((labels, labels), np.float32)
    for (before, after), weight in dump.transitions.items():
        transitions[int(before), int(after)] = weight
    pairs = np.array([(int(name), int(label)) for name, label in dump.state_features], np.int64).reshape(-1, 2)
    used, rows = np.unique(pairs[:, 0], return_inverse=True)
    states = np.zeros((len(used), labels), np.float32)
    states[rows, pairs[:, 1]] = list(dump.state_features.values())
    return Weights(features.keys[used], states, transitions)
