"""How a linear model is to be learned, and what learning gives."""

from typing import Literal, NamedTuple

import numpy as np

from srl_spark.linear.index import build_index
from srl_spark.linear.symbols import NOTHING
from srl_spark.settings import Settings


class Learner(Settings):
    """One model's section of a training config."""

    templates: tuple[str, ...]
    algorithm: Literal["pa", "ap", "arow", "l2sgd", "lbfgs", "adagrad"] = "pa"
    """All but `adagrad` are crfsuite's."""
    parameters: dict[str, float] = {"max_iterations": 6}  # noqa: RUF012 (pydantic copies defaults)
    """crfsuite's own, by its names; for `adagrad`, `max_iterations`, `rate` and `dropout`."""
    min_count: int = 2
    """Rarer features are not learned."""
    max_features: int = 300_000
    sharpness: float = 1.0
    """Multiplies the weights. Margin learners such as `pa` need about 5 to give probabilities."""
    beam: float = 8.0


class Features(NamedTuple):
    keys: np.ndarray
    """By number; number 0 stands for all that are not learned."""
    numbers: np.ndarray
    """uint32 (instances, templates)"""


class Weights(NamedTuple):
    keys: np.ndarray
    states: np.ndarray
    """float32 (keys, labels)"""
    transitions: np.ndarray


def number_features(keys: np.ndarray, min_count: int) -> Features:
    known, counts = np.unique(keys, return_counts=True)
    known = known[(counts >= min_count) & (known != NOTHING)]
    index = build_index(known)
    by_slot = np.zeros(len(index.checks), np.int64)
    by_slot[index.find_all(known)] = known
    return Features(by_slot, index.find_all(keys))
