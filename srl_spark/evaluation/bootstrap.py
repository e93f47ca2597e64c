"""The paired bootstrap: how much of the difference between two systems could be the choice of sentences."""

from collections.abc import Callable, Sequence
from dataclasses import astuple
from typing import Any, NamedTuple

import numpy as np

from srl_spark.evaluation.counts import Counts

RESAMPLES = 1000


class Difference(NamedTuple):
    """The system's F1 less the baseline's, with its 95% interval."""

    f1: float
    low: float
    high: float


def paired_bootstrap(system: Sequence[Counts], baseline: Sequence[Counts]) -> Difference:
    """Both hold one count a sentence."""
    table = np.array([(astuple(ours), astuple(theirs)) for ours, theirs in zip(system, baseline, strict=True)])
    return Difference(*resample(table, lambda ours, theirs: Counts(*ours).f1 - Counts(*theirs).f1))


def resample(table: np.ndarray, compare: Callable[[Any, Any], float]) -> tuple[float, float, float]:
    """`compare` on the two systems' totals, and its 95% interval. The seed is fixed, so a rerun gives the same.

    `table` has a row for each sentence, with the system's counts and the baseline's.
    """
    random = np.random.default_rng(0)
    draws = (table[random.integers(len(table), size=len(table))] for _ in range(RESAMPLES))
    low, high = np.percentile([compare(*rows.sum(axis=0).tolist()) for rows in draws], [2.5, 97.5]).tolist()
    return compare(*table.sum(axis=0).tolist()), low, high
