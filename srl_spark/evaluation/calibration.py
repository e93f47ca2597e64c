"""Whether an argument's score is the probability that it is right, and what a minimum score buys."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from srl_spark.evaluation.counts import Counts
from srl_spark.evaluation.scorer import NONE, Match

BINS = 10
MIN_SCORES = [step / 20 for step in range(20)]


class Calibration(NamedTuple):
    error: float
    """The expected calibration error, from 0 to 1, over bins of equal width."""
    by_min_score: dict[float, Counts]


def calibrate(matches: Iterable[Match]) -> Calibration:
    spans = [span for match in matches for span in match.roles()]
    gold_count = sum(gold != NONE for gold, _, _ in spans)
    scores = np.array([score for _, predicted, score in spans if predicted != NONE], np.float32)
    right = np.array([gold == predicted for gold, predicted, _ in spans if predicted != NONE], bool)
    gaps = np.bincount(np.minimum(scores * BINS, BINS - 1).astype(int), weights=scores - right)
    by_min_score = {}
    for min_score in MIN_SCORES:
        kept = right[scores >= min_score]
        hits = int(kept.sum())
        by_min_score[min_score] = Counts(hits, len(kept) - hits, gold_count - hits)
    return Calibration(float(np.abs(gaps).sum() / max(len(scores), 1)), by_min_score)
