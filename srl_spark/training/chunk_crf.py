"""Trains the chunk CRF."""

from collections import Counter
from dataclasses import replace

import numpy as np

from srl_spark.linear.model import LinearModel
from srl_spark.linear.templates import Instances
from srl_spark.roles.arguments import PARTICLE
from srl_spark.roles.chunk_crf import FIXED_LABELS, SECOND_PASS_FIELDS, with_labels
from srl_spark.roles.predicates import Predicates
from srl_spark.roles.units import UNIT_FIELDS, Field, Layout, unit_instances
from srl_spark.runner import Runner
from srl_spark.syntax.analysis import Analysis
from srl_spark.training.config import CrfLearner
from srl_spark.training.fitting import Part, Problem, fit, jackknife
from srl_spark.training.predicates import Gold


def train_chunk_crf(
    learner: CrfLearner, analysis: Analysis, predicates: Predicates, gold: Gold, chosen: np.ndarray, run: Runner
) -> dict[str, Part]:
    """`chosen` marks the frames to learn from."""
    layout = Layout(int(learner.units == "phrases"), learner.levels, learner.depth)
    predicates = predicates.where(chosen)
    units = unit_instances(analysis, predicates, layout)
    labels, targets = _number(_unit_labels(units, predicates, gold, chosen), learner.min_label_count)
    extra = [template for group in learner.lexical_templates.values() for template in group]
    first = learner.model_copy(update={"templates": (*learner.templates, *extra), "second_pass": ()})
    problem, parts = Problem(first, UNIT_FIELDS, units, targets, labels, gold.folds[chosen]), {}
    if learner.second_pass:
        # A first pass is nearly always right on its own training data, so the second learns from held-out labels.
        parts["first_pass"], path = jackknife("crf", problem, run, LinearModel.tag)
        second = first.model_copy(update={"templates": (*first.templates, *learner.second_pass)})
        problem = replace(problem, learner=second, fields=SECOND_PASS_FIELDS, instances=with_labels(units, path))
    (part,) = fit("crf", problem, run)
    return parts | {"crf": part | {"layout": np.array(layout)}}


def _unit_labels(units: Instances, predicates: Predicates, gold: Gold, chosen: np.ndarray) -> list[str]:
    """A unit belongs to the argument that holds its head."""
    labels = []
    for index, number in enumerate(chosen.nonzero()[0].tolist()):
        start, previous = gold.starts[number], None
        spans = [span for span in gold.frames[number].arguments if span.label != PARTICLE]
        for head in units.fields[units.offsets[index] : units.offsets[index + 1], Field.head].tolist():
            span = next((span for span in spans if span.start <= head - start < span.end), None)
            if head in (predicates.tokens[index], predicates.particles[index]):
                labels.append("V")
                span = None
            else:
                labels.append("O" if span is None else f"{'I' if span == previous else 'B'}-{span.label}")
            previous = span
    return labels


def _number(gold: list[str], min_count: int) -> tuple[tuple[str, ...], np.ndarray]:
    """A rare label becomes `O`, and an `I-` label needs its `B-`."""
    common = {label for label, count in Counter(gold).items() if count >= min_count}
    labels = (*FIXED_LABELS, *sorted(label for label in common if f"B-{label[2:]}" in common))
    numbers = {label: number for number, label in enumerate(labels)}
    return labels, np.array([numbers.get(label, 0) for label in gold], np.int64)
