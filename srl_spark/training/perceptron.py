"""The parser's learner: an averaged perceptron with max-violation updates (Huang, Fayong and Guo, 2012).

crfsuite learns from a fixed list of instances, but a beam must learn from the states that its own search reaches.
"""

from typing import NamedTuple

import numpy as np

from srl_spark.linear.index import Index, check_of, slot_of
from srl_spark.linear.jit import ZERO, compiled, helper
from srl_spark.linear.lanes import NARROW
from srl_spark.linear.model import Scorer, export, score
from srl_spark.linear.templates import compile_templates, expand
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
    describe_state,
    make_search,
    step_count,
)
from srl_spark.text.batch import COLUMNS

_SLOTS_PER_TOKEN = 24
_GROUP = 8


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
    lengths, margin = spans[:, 1] - spans[:, 0], np.float32(learner.training_beam)
    search = make_search(scorer, columns, learner.training_width, _GROUP, int(lengths.max()))
    dependents = np.bincount(heads[heads >= 0], minlength=len(heads))
    random = np.random.default_rng(0)
    for epoch in range(learner.epochs):
        by_length = spans[(lengths + random.random(len(spans))).argsort()]
        firsts, waiting = random.permutation(np.arange(0, len(spans), _GROUP)), dependents.copy()
        for number, first in enumerate(firsts.tolist()):
            time = (epoch + number / len(firsts)) / learner.epochs
            _train_group(scorer, history, search, margin, by_length[first : first + _GROUP], time, heads, waiting)
    used = index.checks.nonzero()[0]
    weights = scorer.weights[used, : len(ACTIONS)] - history.timed[used]
    transitions = np.zeros((len(ACTIONS), len(ACTIONS)))
    return export(
        learner.templates, ACTIONS, history.keys[used], weights, transitions, learner.max_features, learner.beam
    )


@compiled
def _train_group(
    scorer: Scorer,
    history: History,
    search: Search,
    margin: np.float32,
    spans: np.ndarray,
    time: float,
    heads: np.ndarray,
    waiting: np.ndarray,
) -> None:
    """`waiting` counts each token's dependents that the correct derivation has yet to attach."""
    beam_search(scorer, search, margin, spans)
    for lane in range(len(spans)):
        right, wrong = _worst_violation(scorer, search, lane, spans[lane], heads, waiting)
        search.steps[lane, 0], search.steps[lane, 1] = right, wrong  # kept until the whole group has been scored
    for lane in range(len(spans)):
        right, wrong = search.steps[lane, 0], search.steps[lane, 1]
        _update(scorer, history, search, search.states[lane], right, wrong, spans[lane, 1], time)


@helper
def _worst_violation(
    scorer: Scorer, search: Search, lane: int, span: np.ndarray, heads: np.ndarray, waiting: np.ndarray
) -> tuple[int, int]:
    """The correct state and the beam's leader where that is furthest ahead; equal if the leader is always correct."""
    states, steps, count = search.states[lane], search.steps[lane], step_count(span)
    first = steps[count + 1]  # the correct derivation follows the beam's states
    for step in range(count):
        state = first + step - 1 if step else 0
        describe_state(states, state, span[1], search.instances.fields[step])
        advance(states, search.instances.columns, state, _correct_action(states, state, heads, waiting), first + step)
    score(scorer, search.instances, search.block, search.scores[:count])
    correct, total, worst, right, wrong = 0, 0.0, -1.0, 0, 0
    for step in range(count):
        action, leader = states[first + step, State.action], steps[step + 1]
        total += search.scores[step, action]
        # While the derivation is in the beam it uses the beam's states, so that shared steps get no update.
        states[first + step, State.previous], following = correct, first + step
        for state in range(leader, steps[step + 2]):
            if states[state, State.previous] == correct and states[state, State.action] == action:
                following = state
        correct = following
        if correct != leader and search.totals[lane, leader] - total > worst:
            worst, right, wrong = search.totals[lane, leader] - total, correct, leader
    return right, wrong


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
def _update(
    scorer: Scorer, history: History, search: Search, states: np.ndarray, right: int, wrong: int, end: int, time: float
) -> None:
    """Reward the actions that led to `right`, and punish those that led to `wrong`, back to where they part."""
    while right != wrong:
        for row, state in enumerate((right, wrong)):
            describe_state(states, states[state, State.previous], end, search.instances.fields[row])
        expand(scorer.templates, search.instances, ZERO, ZERO + 2, search.block)
        for row, state in enumerate((right, wrong)):
            action, change = states[state, State.action], 1 - 2 * row
            for key in search.block.keys[:, row]:
                slot = slot_of(scorer.table, key)
                if slot and not scorer.table.checks[slot]:
                    scorer.table.checks[slot], history.keys[slot] = check_of(key), key
                if history.keys[slot] == key and abs(scorer.weights[slot, action] + change) < 128:
                    scorer.weights[slot, action] += change
                    history.timed[slot, action] += change * time
        right, wrong = states[right, State.previous], states[wrong, State.previous]
