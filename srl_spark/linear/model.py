"""A trained linear model: templates, a table of quantised weights, and label transitions."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from srl_spark.errors import SrlError
from srl_spark.linear.chain import FORBIDDEN, decode
from srl_spark.linear.index import Index, find_many, tabulate
from srl_spark.linear.jit import compiled, helper
from srl_spark.linear.lanes import NARROW, WIDE, padded_width, sum_narrow, sum_twice_wide, sum_wide
from srl_spark.linear.templates import BLOCK, Block, Instances, Templates, compile_templates, expand, make_block, runs

Arrays = Mapping[str, np.ndarray]
MAX_TEMPLATES = 256
"""The most int8 weights whose sum is sure to fit an int16."""
_ROWS_IN_CACHE = 4096


class Scorer(NamedTuple):
    templates: Templates
    table: Index
    weights: np.ndarray
    """int8 (slots, padded labels)"""
    scale: np.float32


@helper
def score(scorer: Scorer, instances: Instances, block: Block, scores: np.ndarray) -> None:
    """Write each label's score for the first `len(scores)` instances."""
    weights, scale, width = scorer.weights, scorer.scale, scores.shape[1]
    for first in range(0, len(scores), BLOCK):
        count = min(BLOCK, len(scores) - first)
        expand(scorer.templates, instances, first, count, block)
        for template in range(len(block.keys)):
            find_many(scorer.table, block.keys[template, :count], block.slots[template])
        for row in range(count):
            slots, totals = block.slots[:, row], scores[first + row]
            for label in range(0, width - WIDE, 2 * WIDE):
                sum_twice_wide(weights, slots, label, scale, totals)
            if width & WIDE:
                sum_wide(weights, slots, width - WIDE, scale, totals)
            if width == NARROW:
                sum_narrow(weights, slots, 0, scale, totals)


@compiled
def _score_all(scorer: Scorer, instances: Instances, block: Block, scores: np.ndarray) -> None:
    score(scorer, instances, block, scores)


class LinearModel:
    def __init__(self, arrays: Arrays, fields: Sequence[str], columns: Sequence[str]) -> None:
        self.labels: tuple[str, ...] = tuple(arrays["labels"].tolist())
        templates = compile_templates(arrays["templates"].tolist(), fields, columns)
        if len(templates.members) > MAX_TEMPLATES:
            raise SrlError(f"A model has {len(templates.members)} templates. Use at most {MAX_TEMPLATES}.")
        rows = arrays["rows"]
        # Arrow aligns its buffers, so that a row straddles as few cache lines as it can.
        weights = np.frombuffer(pa.allocate_buffer(rows.nbytes), np.int8).reshape(rows.shape)
        weights[:] = rows
        self.scorer = Scorer(templates, Index.of(arrays), weights, np.float32(arrays["scale"]))
        self.beam = float(arrays["beam"])
        self.transitions = constrained(arrays["transitions"], self.labels, rows.shape[1])

    def scores(self, instances: Instances) -> np.ndarray:
        """float32 (instances, padded labels)"""
        scores = np.empty((len(instances.fields), self.scorer.weights.shape[1]), np.float32)
        _score_all(self.scorer, instances, make_block(self.scorer.templates), scores)
        return scores

    def tag(self, instances: Instances) -> np.ndarray:
        """Each instance's label on its sequence's best path."""
        path = np.empty(len(instances.fields), np.int64)
        for first, last in runs(instances.offsets, _ROWS_IN_CACHE):
            rows, offsets = slice(*instances.offsets[[first, last]]), instances.offsets[first : last + 1]
            run = Instances(instances.columns, instances.fields[rows], offsets - offsets[0])
            path[rows] = decode(self.scores(run), run.offsets, self.transitions, self.beam)
        return path

    def probabilities(self, instances: Instances, beam: float = np.inf) -> np.ndarray:
        """float32 (instances, labels): marginals, which for sequences of one are a maximum-entropy classifier's."""
        scores = self.scores(instances)
        decode(scores, instances.offsets, self.transitions, beam, marginals=True)
        return scores[:, : len(self.labels)]


def constrained(transitions: np.ndarray, labels: Sequence[str], width: int) -> np.ndarray:
    """Transitions, with a last row for a sequence's start, that allow `I-X` only after `B-X` or `I-X`."""
    table = np.full((len(labels) + 1, width), FORBIDDEN, np.float32)
    table[:, : len(labels)] = np.vstack([transitions, np.zeros(len(labels))])
    for column, label in enumerate(labels):
        if label.startswith("I-"):
            table[[before not in (label, f"B-{label[2:]}") for before in [*labels, ""]], column] = FORBIDDEN
    return table


def export(
    templates: Sequence[str],
    labels: Sequence[str],
    keys: np.ndarray,
    weights: np.ndarray,
    transitions: np.ndarray,
    max_features: int,
    beam: float,
) -> dict[str, np.ndarray]:
    """The arrays of a `LinearModel`. `weights` is (keys, labels); the rows that matter least are left out."""
    spread = np.ptp(weights, axis=1)
    kept = np.argsort(-spread, kind="stable")[:max_features]
    scale = max(float(weights.max(initial=0)), -float(weights.min(initial=0)), 1e-9) / 127
    kept = kept[spread[kept] >= scale / 2]
    rows = np.zeros((len(kept), padded_width(len(labels))), np.int8)
    rows[:, : len(labels)] = np.rint(weights[kept] / scale)
    return {
        **tabulate(keys[kept], rows),
        "templates": np.array(templates),
        "labels": np.array(labels),
        "scale": np.array(scale),
        "transitions": transitions.astype(np.float32),
        "beam": np.array(beam),
    }
