"""The role model of Aziz, Rios and Specia (2011): a CRF identifies and classifies units jointly, in IOB2."""

from collections.abc import Mapping

import numpy as np

from srl_spark.linear.chain import FORBIDDEN, decode
from srl_spark.linear.jit import compiled
from srl_spark.linear.model import Arrays, LinearModel
from srl_spark.linear.templates import Instances
from srl_spark.roles.arguments import PARTICLE, Arguments
from srl_spark.roles.predicates import Predicates
from srl_spark.roles.units import UNIT_FIELDS, Field, Layout, unit_instances
from srl_spark.syntax.analysis import Analysis
from srl_spark.text.batch import COLUMNS

FIXED_LABELS = ("O", "V")
"""`V` is for the predicate and its particle, and for nothing else."""
VERB = FIXED_LABELS.index("V")
SECOND_PASS_FIELDS = (*UNIT_FIELDS, "label")


def with_labels(units: Instances, path: np.ndarray) -> Instances:
    """A chain sees one label back. A second pass sees any of the first pass's, as the field `label` (section 3.4)."""
    return units._replace(fields=np.column_stack((units.fields, path)))


class ChunkCrf:
    def __init__(self, parts: Mapping[str, Arrays]) -> None:
        arrays = parts["crf"]
        self.layout = Layout(*arrays["layout"].tolist())
        self._model = LinearModel(arrays, SECOND_PASS_FIELDS, COLUMNS)
        self._first_pass = LinearModel(parts["first_pass"], UNIT_FIELDS, COLUMNS) if "first_pass" in parts else None
        labels = self._model.labels
        self.roles = [PARTICLE, *(label[2:] for label in labels if label.startswith("B-"))]
        self._roles = np.array([self.roles.index(label[2:]) if label[1:2] == "-" else -1 for label in labels])
        self._insides = np.array([labels.index(f"I-{role}") if f"I-{role}" in labels else -1 for role in self.roles])

    def label(self, analysis: Analysis, predicates: Predicates) -> Arguments:
        units = unit_instances(analysis, predicates, self.layout)
        if self._first_pass:
            units = with_labels(units, self._first_pass.tag(units))
        scores = self._model.scores(units)
        _fix_verbs(units, predicates, scores)
        path = decode(scores, units.offsets, self._model.transitions, self._model.beam, marginals=True)
        frames, roles, starts, ends = np.empty((4, len(path)), np.int64)
        arguments = Arguments(frames, roles, starts, ends, np.empty(len(path), np.float32))
        return arguments.where(
            slice(_read_spans(units, predicates, path, scores, self._roles, self._insides, arguments))
        )


@compiled
def _fix_verbs(units: Instances, predicates: Predicates, scores: np.ndarray) -> None:
    for frame in range(len(predicates.tokens)):
        for unit in range(units.offsets[frame], units.offsets[frame + 1]):
            fixed = units.fields[unit, Field.head] in (predicates.tokens[frame], predicates.particles[frame])
            for label in range(scores.shape[1] if fixed else 0):
                scores[unit, label] = FORBIDDEN
            scores[unit, VERB] = 0 if fixed else FORBIDDEN


@compiled
def _read_spans(
    units: Instances,
    predicates: Predicates,
    path: np.ndarray,
    marginals: np.ndarray,
    roles: np.ndarray,
    insides: np.ndarray,
    arguments: Arguments,
) -> int:
    """A span's score is the least marginal of its units, less the chance that it goes on."""
    count = 0
    for frame in range(len(predicates.tokens)):
        unit, end = units.offsets[frame], units.offsets[frame + 1]
        while unit < end:
            first, role, score = unit, roles[path[unit]], marginals[unit, path[unit]]
            unit += 1
            if units.fields[first, Field.head] == predicates.particles[frame]:
                role, score = 0, predicates.roleset_scores[frame]
            if role < 0:
                continue
            while unit < end and path[unit] == insides[role]:
                score, unit = min(score, marginals[unit, path[unit]]), unit + 1
            if unit < end and insides[role] >= 0:
                score *= 1 - min(marginals[unit, insides[role]], 1)
            arguments.frames[count], arguments.roles[count], arguments.scores[count] = frame, role, score
            arguments.starts[count] = units.fields[first, Field.first]
            arguments.ends[count] = units.fields[unit - 1, Field.last] + 1
            count += 1
    return count
