"""What every role model gives, and the steps that follow any of them: calibration, filtering and head words."""

import re
from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from srl_spark.linear.jit import compiled, helper
from srl_spark.linear.model import Arrays
from srl_spark.roles.predicates import Predicates
from srl_spark.syntax.analysis import Analysis
from srl_spark.text.batch import Column, Kind

PARTICLE = "C-V"


class Arguments(NamedTuple):
    """In the order of their frames, and in text order within a frame. Within a frame, spans do not overlap."""

    frames: np.ndarray
    """Indices into `Predicates`."""
    roles: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    """Token offsets."""
    scores: np.ndarray
    """float32; all others are int64."""

    def where(self, chosen: np.ndarray | slice) -> "Arguments":
        return Arguments(*(array[chosen] for array in self))


class RoleModel(Protocol):
    @property
    def roles(self) -> Sequence[str]: ...

    def label(self, analysis: Analysis, predicates: Predicates) -> Arguments:
        """Scores are the model's own probabilities, not yet calibrated."""


def logits(probabilities: np.ndarray) -> np.ndarray:
    return np.asarray(np.log((probabilities + 5e-3) / (np.abs(1 - probabilities) + 5e-3)))


class Finisher:
    """Turns a role model's arguments into well-formed frames with calibrated scores."""

    def __init__(self, roles: Sequence[str], calibration: Arrays) -> None:
        self._slopes, self._intercepts = calibration["slopes"], calibration["intercepts"]
        self._floor = float(calibration["floor"])
        self._core = np.array([re.fullmatch(r"ARG[\dA]", role) is not None for role in roles])
        continued = [role[2:] if role.startswith("C-") and role != PARTICLE else None for role in roles]
        self._continues = np.array([roles.index(role) if role in roles else -1 for role in continued])
        self._exempt = np.array([role == PARTICLE for role in roles])

    def finish(self, arguments: Arguments, predicates: Predicates, min_score: float) -> Arguments:
        roles = arguments.roles
        scores = 1 / (1 + np.exp(-self._slopes[roles] * logits(arguments.scores) - self._intercepts[roles]))
        kept = (scores >= self._floor) | self._exempt[roles]
        arguments = arguments._replace(scores=(scores * predicates.scores[arguments.frames]).astype(np.float32))
        kept &= arguments.scores >= min_score
        _keep_well_formed(arguments, self._core, self._continues, kept)
        return arguments.where(kept)


@compiled
def _keep_well_formed(arguments: Arguments, core: np.ndarray, continues: np.ndarray, kept: np.ndarray) -> None:
    """Drop the weaker of two equal core roles, and a continuation of nothing."""
    frames, roles, _, _, scores = arguments
    first = 0
    while first < len(frames):
        last = first
        while last < len(frames) and frames[last] == frames[first]:
            last += 1
        for argument in range(first, last):
            continued = continues[roles[argument]] < 0
            for other in range(first, last):
                if kept[other] and other != argument:
                    if core[roles[other]] and roles[other] == roles[argument] and scores[other] >= scores[argument]:
                        kept[argument] = False
                    continued |= other < argument and roles[other] == continues[roles[argument]]
            kept[argument] &= continued
        first = last


def head_words(analysis: Analysis, arguments: Arguments) -> np.ndarray:
    """Each argument's content word: "Bo" in "to Bo"."""
    words = np.empty(len(arguments.starts), np.int64)
    _head_words(analysis.batch.columns, analysis.tree.heads, arguments, words)
    return words


@compiled
def _head_words(columns: np.ndarray, heads: np.ndarray, arguments: Arguments, words: np.ndarray) -> None:
    for argument in range(len(words)):
        start, end = arguments.starts[argument], arguments.ends[argument]
        word = _highest(columns, heads, start, end)
        while word < columns[word, Column.content] < end:
            word = columns[word, Column.content]
        words[argument] = word


@helper
def _highest(columns: np.ndarray, heads: np.ndarray, start: int, end: int) -> int:
    """The span's token that is nearest the root, punctuation last."""
    best, best_depth = start, 1 << 30
    for token in range(start, end):
        if not start <= heads[token] < end:
            depth, above = 1000 * (columns[token, Column.kind] == Kind.PUNCTUATION), heads[token]
            while above >= 0:
                depth, above = depth + 1, heads[above]
            if depth < best_depth:
                best, best_depth = token, depth
    return best
