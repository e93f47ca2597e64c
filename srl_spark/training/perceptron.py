"""The parser's learner: an averaged perceptron with max-violation updates (Huang, Fayong and Guo, 2012).

crfsuite learns from a fixed list of instances, but a beam must learn from the states that its own search reaches.
"""

from typing import NamedTuple

import numpy as np

from srl_spark.linear.index import Index, check_of, slot_of
from srl_spark.linear.jit import compiled, helper
from srl_spark.linear.lanes import NARROW
from srl_spark.linear.model import Scorer, export
from srl_spark.linear.templates import compile_templates
from srl_spark.settings import Settings
from srl_spark.syntax.parser import (
    ACTIONS,
    LEFT,
    PARSER_FIELDS,
    RIGHT,
    SHIFT,
    Search,
    State,
    advance,
    beam_search,
    make_search,
    score_state,
)
from srl_spark.text.batch import COLUMNS

_SLOTS_PER_TOKEN = 24


class ParserLearner(Settings):
    templates: tuple[str, ...]
    epochs: int = 10
    width: int = 4
    """The most states in the beam."""
    beam: float = 40
    training_width: int = 6
    training_beam: float = 80
    max_features: int = 600_000


class History(NamedTuple):
    """By slot: the key that owns it, and its updates weighted by their time, from which the average follows."""

    keys: np.ndarray
    timed: np.ndarray


def fit_parser(
    learner: ParserLearner, columns: np.ndarray, spans: np.ndarray, heads: np.ndarray
) -> dict[str, np.ndarray]:
    """`spans` is (sentences, 2) token offsets. The trees are projective."""
    # A feature takes its slot when it is first updated. The table is sparse enough that few find theirs taken.
    templates = compile_templates(learner.templates, PARSER_FIELDS, COLUMNS)
    slots = _SLOTS_PER_TOKEN * len(columns) + 1000
    index = Index(np.zeros(1, np.uint16), np.zeros(slots, np.uint32))
    scorer = Scorer(templates, index, np.zeros((slots, NARROW), np.int8), np.float32(1))
    history = History(np.zeros(slots, np.int64), np.zeros((slots, len(ACTIONS)), np.float32))
    search = make_search(scorer, columns, learner.training_width)
    waiting = np.bincount(heads[heads >= 0], minlength=len(heads))
    random = np.random.default_rng(0)
    for epoch in range(learner.epochs):
        times = (epoch + np.arange(len(spans)) / len(spans)) / learner.epochs
        margin = np.float32(learner.training_beam)
        _train_epoch(scorer, history, search, margin, random.permutation(spans), times, heads, waiting.copy())
    used = index.checks.nonzero()[0]
    weights = scorer.weights[used, : len(ACTIONS)] - history.timed[used]
    transitions = np.zeros((len(ACTIONS), len(ACTIONS)))
    arrays = export(
        learner.templates, ACTIONS, history.keys[used], weights, transitions, learner.max_features, learner.beam
    )
    return arrays | {"width": np.array(learner.width)}


@compiled
def _train_epoch(
    scorer: Scorer,
    history: History,
    search: Search,
    margin: np.float32,
    spans: np.ndarray,
    times: np.ndarray,
    heads: np.ndarray,
    waiting: np.ndarray,
) -> None:
    """`waiting` counts each token's dependents that the correct derivation has yet to attach."""
    states = search.states
    for sentence in range(len(spans)):
        start, end = spans[sentence, 0], spans[sentence, 1]
        free = beam_search(scorer, search, margin, start, end) + len(search.best_moves)
        correct, total, worst, right, wrong = np.int64(0), 0.0, -1.0, 0, 0
        for step in range(2 * (end - start) - 1):
            action = _correct_action(states, correct, heads, waiting)
            score_state(scorer, search, correct, end)
            total += search.scores[action]
            leader = search.leaders[step]
            # While the derivation is in the beam it uses the beam's states, so that shared steps get no update.
            following = leader
            limit = search.leaders[step + 1] if step < 2 * (end - start) - 2 else leader + 1
            while following < limit and (
                states[following, State.previous] != correct or states[following, State.action] != action
            ):
                following += 1
            if following == limit:
                following, free = free, free + 1
                advance(search, correct, action, following)
            correct = following
            if correct != leader and search.totals[leader] - total > worst:
                worst, right, wrong = search.totals[leader] - total, correct, leader
        while right != wrong:
            right = _update(scorer, history, search, right, end, 1, times[sentence])
            wrong = _update(scorer, history, search, wrong, end, -1, times[sentence])


@helper
def _correct_action(states: np.ndarray, state: int, heads: np.ndarray, waiting: np.ndarray) -> int:
    top, below = states[state, State.top], states[states[state, State.below], State.top]
    if below >= 0 and heads[below] == top:
        waiting[top] -= 1
        return LEFT
    if below >= 0 and heads[top] == below and not waiting[top]:
        waiting[below] -= 1
        return RIGHT
    return SHIFT


@helper
def _update(scorer: Scorer, history: History, search: Search, state: int, end: int, change: int, time: float) -> int:
    """Reward or punish the action that led to `state`, and return the state before it."""
    previous, action = search.states[state, State.previous], search.states[state, State.action]
    score_state(scorer, search, previous, end)
    for key in search.scratch.keys:
        slot = slot_of(scorer.table, key)
        if slot and not scorer.table.checks[slot]:
            scorer.table.checks[slot], history.keys[slot] = check_of(key), key
        if history.keys[slot] == key and abs(scorer.weights[slot, action] + change) < 128:
            scorer.weights[slot, action] += change
            history.timed[slot, action] += change * time
    return int(previous)
