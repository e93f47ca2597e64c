"""The paired bootstrap: how much of the difference between two systems could be the choice of sentences."""

from collections.abc import Sequence
from dataclasses import astuple
from typing import NamedTuple

import numpy as np

from srl_spark.evaluation.counts import Counts

RESAMPLES = 1000


class Difference(NamedTuple):
    """The system's F1 less the baseline's, with its 95% interval."""

    f1: float
    low: float
    high: float


def paired_bootstrap(system: Sequence[Counts], baseline: Sequence[Counts]) -> Difference:
    """Both hold one count a sentence. The seed is fixed, so a rerun gives the same interval."""
    table = np.array([(astuple(ours), astuple(theirs)) for ours, theirs in zip(system, baseline, strict=True)])

    def difference(rows: np.ndarray) -> float:
        ours, theirs = rows.sum(axis=0).tolist()
        return Counts(*ours).f1 - Counts(*theirs).f1

    random = np.random.default_rng(0)
    samples = [difference(table[random.integers(len(table), size=len(table))]) for _ in range(RESAMPLES)]
    return Difference(difference(table), *np.percentile(samples, [2.5, 97.5]).tolist())
