"""What the global generative model counts from labelled frames: coalitions, verb classes and word classes."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from srl_spark.corpora.sentence import Frame, is_core
from srl_spark.linear.index import tabulate
from srl_spark.linear.symbols import symbol
from srl_spark.training.fitting import Part

_UNSEEN = -50.0
"""The plain estimate's log of 0: any coalition that was seen wins, and among the others the classifier decides."""
_BACK_OFF = 4.0
"""How many uses of a predicate its verb class is worth."""
_MIN_USES = 1.0
_MIN_WORD_COUNT = 2


class Use(NamedTuple):
    """One frame, as it is counted."""

    lemma: int
    frame: Frame
    weight: float


def _table(entries: dict[int, int]) -> Part:
    return tabulate(np.array(list(entries), np.int64), np.array(list(entries.values()), np.uint16))


def verb_classes(uses: Iterable[Use]) -> dict[int, int]:
    """Like Xue's classes from frame files, they tell a verb's number of core roles and its subject's role.

    A class says whether a verb has seldom, sometimes or mostly an ARG1 after it, an ARG1 before it, and an ARG2.
    """
    counts: dict[int, np.ndarray] = defaultdict(lambda: np.zeros(4))
    for lemma, frame, weight in uses:
        sides = {(span.label, span.start > frame.predicate) for span in frame.arguments}
        has_second = ("ARG2", True) in sides or ("ARG2", False) in sides
        counts[lemma] += weight * np.array([1, ("ARG1", True) in sides, ("ARG1", False) in sides, has_second])
    return {
        lemma: 1 + int(np.digitize(count[1:] / count[0], (0.15, 0.5)) @ (1, 3, 9))
        for lemma, count in counts.items()
        if count[0] >= _MIN_USES
    }


def verb_class_table(uses: Iterable[Use]) -> Part:
    return _table(verb_classes(uses))


def word_class_table(arguments: Iterable[tuple[str, Sequence[int]]]) -> Part:
    """Section 6.3. Each argument is its role, and its head, first and last lemma.

    In each of these three places, a word's class is the free role that most of its arguments have.
    """
    votes: dict[tuple[int, int], Counter[str]] = defaultdict(Counter)
    for role, lemmas in arguments:
        for place, lemma in enumerate(lemmas):
            votes[lemma, place][role] += 1
    classes: dict[int, list[int]] = defaultdict(lambda: [0, 0, 0])
    for (lemma, place), roles in votes.items():
        ((role, count),) = roles.most_common(1)
        if not is_core(role) and count >= _MIN_WORD_COUNT and 2 * count > roles.total():
            classes[lemma][place] = symbol(role)
    return tabulate(np.array(list(classes), np.int64), np.array(list(classes.values()), np.int64).reshape(-1, 3))


def coalition_table(uses: Sequence[Use], core: Sequence[str], plain: bool, weight: float) -> Part:
    """`weight` times log P(coalition | predicate), section 5.3. Row 0 of `priors` is for an unseen predicate.

    Unless `plain`, a predicate's counts back off to those of its verb class, and these to those of all predicates.
    """
    counts: dict[int, np.ndarray] = defaultdict(lambda: np.zeros(1 << len(core)))
    for lemma, frame, share in uses:
        roles = {span.label for span in frame.arguments}
        counts[lemma][sum(1 << bit for bit, role in enumerate(core) if role in roles)] += share
    own = np.array([np.zeros(1 << len(core)), *counts.values()])
    if not plain:
        classes = verb_classes(uses)
        numbers = np.array([0, *(classes.get(lemma, 0) for lemma in counts)])
        by_class = np.zeros((numbers.max() + 1, own.shape[1]))
        np.add.at(by_class, numbers, own)
        overall = _shares(own.sum(axis=0) + 0.5)
        own = own + _BACK_OFF * _shares(by_class + _BACK_OFF * overall)[numbers]
    priors = weight * np.log(np.maximum(_shares(own), np.exp(_UNSEEN)))
    return _table({lemma: row for row, lemma in enumerate(counts, 1)}) | {"priors": priors.astype(np.float16)}


def _shares(counts: np.ndarray) -> np.ndarray:
    return np.asarray(counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1e-9))
