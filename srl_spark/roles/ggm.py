"""The global generative model of Yang and Zong (2014), and its local model. Knows no language."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from srl_spark.linear.model import Arrays, LinearModel
from srl_spark.linear.templates import Instances
from srl_spark.roles.arguments import Arguments
from srl_spark.roles.ggm_features import CANDIDATE_FIELDS, WordTable, add_classes, candidate_instances
from srl_spark.roles.ggm_pruning import Candidate, Pruning, prune
from srl_spark.roles.ggm_search import IMPOSSIBLE, LEFT_OUT, Choices, search
from srl_spark.roles.predicates import Predicates
from srl_spark.syntax.analysis import Analysis
from srl_spark.syntax.tree import Tree, dependencies_to_tree
from srl_spark.text.batch import COLUMNS

_DECISIVE = 1e6
"""Makes identification outweigh all that comes after it, as in the paper's pipeline."""
_SLACK = 2.0
"""How far below the threshold a coalition's prior may still lift a candidate in the joint search."""
_TINY = 1e-12


class Inference(NamedTuple):
    core_roles: int
    """How many of the first roles make up coalitions; none in the local model."""
    joint: bool
    """Let the search weigh identification and separation too, and not only the order of core roles."""
    threshold: float
    """The log odds above which a candidate is an argument; with `joint`, the break-even of its whole gain."""


def tree_of(analysis: Analysis) -> Tree:
    return analysis.phrases or dependencies_to_tree(analysis.batch.columns, analysis.tree)


class Ggm:
    def __init__(self, parts: Mapping[str, Arrays]) -> None:
        arrays = parts["ggm"]
        self._pruning = Pruning(bool(arrays["wide"]), arrays["shapes"])
        self._inference = Inference(*(arrays[name].item() for name in Inference._fields))
        self._identifier, self._classifier, self._separator = (
            LinearModel(parts[name], CANDIDATE_FIELDS, COLUMNS)
            for name in ("identification", "classification", "separation")
        )
        self._verbs, self._words, self._coalitions = (
            WordTable.of(parts[name]) for name in ("verb_classes", "word_classes", "coalitions")
        )
        self._priors = parts["coalitions"]["priors"].astype(np.float64)
        self.roles = self._classifier.labels

    def label(self, analysis: Analysis, predicates: Predicates) -> Arguments:
        columns, tree = analysis.batch.columns, tree_of(analysis)
        candidates = prune(columns, tree, predicates.tokens, self._pruning)
        instances = candidate_instances(columns, tree, predicates.tokens, candidates)
        add_classes(columns, instances.fields, self._verbs, self._words)
        odds = _log_odds(self._identifier, instances)
        (kept,) = (odds > self._inference.threshold - _SLACK * self._inference.joint).nonzero()
        odds, offsets = odds[kept], kept.searchsorted(candidates.offsets)
        starts, ends = (candidates.rows[kept, part].astype(np.int64) for part in (Candidate.start, Candidate.end))

        chances = self._role_chances(Instances(columns, instances.fields[kept], np.arange(len(kept) + 1)))
        core, rows = self._inference.core_roles, np.arange(len(kept))
        free = core + chances[:, core:].argmax(axis=1)
        gains = self._gains(odds, np.column_stack((chances[:, :core], chances[rows, free])))
        priors = self._priors[self._coalitions.look_up(columns, predicates.tokens)]
        chosen = search(Choices(starts, ends, gains, offsets, priors))
        roles = np.where(chosen < core, chosen, free)
        scores = (chances[rows, roles] * _logistic(odds)).astype(np.float32)
        frames = offsets.searchsorted(rows, "right") - 1
        return Arguments(frames, roles, starts, ends, scores).where(chosen != LEFT_OUT)

    def _role_chances(self, instances: Instances) -> np.ndarray:
        """(candidates, roles): the classifier's, with the separator's say on how much goes to core roles."""
        scores = self._classifier.scores(instances)[:, : len(self.roles)].astype(np.float64)
        chances = np.exp(scores - scores.max(axis=1, keepdims=True)) + _TINY
        core = self._inference.core_roles
        if not core:
            return np.asarray(chances / chances.sum(axis=1, keepdims=True))
        is_core = _logistic(_log_odds(self._separator, instances))
        for group, share in ((chances[:, :core], is_core), (chances[:, core:], 1 - is_core)):
            group *= (share / group.sum(axis=1))[:, None]
        return np.asarray(chances)

    def _gains(self, odds: np.ndarray, chances: np.ndarray) -> np.ndarray:
        """`chances` has a column for each core role, and one for the best free role."""
        gains, margins = np.log(chances + _TINY), (odds - self._inference.threshold)[:, None]
        if self._inference.joint:
            return np.asarray(gains + margins)
        gains[chances[:, :-1].sum(axis=1) <= 0.5, :-1] = IMPOSSIBLE
        gains[chances[:, :-1].sum(axis=1) > 0.5, -1] = IMPOSSIBLE
        return np.asarray(gains + _DECISIVE * margins)


def _log_odds(classifier: LinearModel, instances: Instances) -> np.ndarray:
    scores = classifier.scores(instances)
    return np.asarray(scores[:, 1] - scores[:, 0], np.float64)


def _logistic(odds: np.ndarray) -> np.ndarray:
    return np.asarray((1 + np.tanh(odds / 2)) / 2)
