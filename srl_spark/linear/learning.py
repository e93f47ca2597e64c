"""From feature keys and their labels to a model's arrays, by the learner that a config names."""

from collections.abc import Sequence

import numpy as np

from srl_spark.linear import adagrad, crfsuite
from srl_spark.linear.learner import Features, Learner
from srl_spark.linear.model import export


def learn_model(
    learner: Learner, features: Features, targets: np.ndarray, offsets: np.ndarray, labels: Sequence[str]
) -> dict[str, np.ndarray]:
    """The arrays of a `LinearModel`. `targets` index `labels`, one an instance."""
    learn = adagrad.learn if learner.algorithm == "adagrad" else crfsuite.learn
    keys, states, transitions = learn(learner, features, targets, offsets, labels)
    states *= learner.sharpness
    return export(
        learner.templates, labels, keys, states, transitions * learner.sharpness, learner.max_features, learner.beam
    )
