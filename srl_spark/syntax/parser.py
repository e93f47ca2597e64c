"""An arc-standard dependency parser with a beam. It finds heads; `relations` names the arcs afterwards.

A state describes only the top of its stack and points at the state below, so that a transition takes constant time.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from srl_spark.linear.jit import compiled, helper
from srl_spark.linear.model import LinearModel, Scorer, Scratch, score, scratch_for
from srl_spark.linear.symbols import bucket, combine
from srl_spark.linear.templates import Instances
from srl_spark.text.batch import Column
from srl_spark.text.tokens import MAX_SENTENCE

ACTIONS = ("shift", "left", "right")
SHIFT, LEFT, RIGHT = range(3)
_SUBTREE = ("", "l", "ll", "r", "rr", "edge", "_left", "_right")
PARSER_FIELDS = (*(top + part for top in ("s0", "s1") for part in _SUBTREE), "s2", "b0", "b1", "b2", "distance")
"""The stack's words, each with its two outermost dependents on either side, its subtree's first word and the supertags
of all its left and right dependents; then the buffer."""
_PARTS = len(_SUBTREE)
_ONE_STATE = np.array([0, 1])


class State(IntEnum):
    """The first eight follow `_SUBTREE`."""

    top = 0
    left = 1
    second_left = 2
    right = 3
    second_right = 4
    edge = 5
    left_frame = 6
    right_frame = 7
    below = 8
    next = 9
    previous = 10
    action = 11


class Search(NamedTuple):
    """Room for one sentence's search. State 0 is the empty stack."""

    states: np.ndarray
    totals: np.ndarray
    leaders: np.ndarray
    """The best state after each step."""
    best_moves: np.ndarray
    best_totals: np.ndarray
    scores: np.ndarray
    instance: Instances
    scratch: Scratch


def make_search(scorer: Scorer, columns: np.ndarray, width: int) -> Search:
    size = 2 * MAX_SENTENCE * (width + 1) + 1  # training adds the correct derivation to the beam's states
    return Search(
        np.empty((size, len(State)), np.int64),
        np.empty(size, np.float32),
        np.empty(2 * MAX_SENTENCE, np.int64),
        np.empty(width, np.int64),
        np.empty(width, np.float32),
        np.empty(scorer.weights.shape[1], np.float32),
        Instances(columns, np.empty((1, len(PARSER_FIELDS)), np.int64), _ONE_STATE),
        scratch_for(scorer.templates),
    )


def parse(model: LinearModel, width: int, columns: np.ndarray, sentences: np.ndarray) -> np.ndarray:
    """Each token's head, or -1 for its sentence's one root. The trees are projective."""
    heads = np.full(len(columns), -1, np.int64)
    _parse_all(model.scorer, make_search(model.scorer, columns, width), np.float32(model.beam), sentences, heads)
    return heads


@compiled
def _parse_all(scorer: Scorer, search: Search, margin: np.float32, sentences: np.ndarray, heads: np.ndarray) -> None:
    states = search.states
    for sentence in range(len(sentences) - 1):
        start, end = sentences[sentence], sentences[sentence + 1]
        state = beam_search(scorer, search, margin, start, end)
        while state:
            previous, action = states[state, State.previous], states[state, State.action]
            if action != SHIFT:
                heads[states[state, State.left if action == LEFT else State.right]] = states[state, State.top]
            state = previous


@helper
def beam_search(scorer: Scorer, search: Search, margin: np.float32, start: int, end: int) -> int:
    """The best final state, which is also the first of the last step. States `margin` behind the best are dropped."""
    states, totals, moves, move_totals = search.states, search.totals, search.best_moves, search.best_totals
    for part in range(states.shape[1]):
        states[0, part] = -1
    states[0, State.below], states[0, State.next], totals[0] = 0, start, 0
    first, last = 0, 1
    for step in range(2 * (end - start) - 1):
        count = 0
        for state in range(first, last):
            score_state(scorer, search, state, end)
            can_shift, can_reduce = states[state, State.next] < end, states[state, State.below] > 0
            for action in range(SHIFT if can_shift else LEFT, RIGHT + 1 if can_reduce else LEFT):
                total = totals[state] + search.scores[action]
                place, count = count, min(count + 1, len(moves))
                while place and move_totals[place - 1] < total:
                    if place < count:
                        moves[place], move_totals[place] = moves[place - 1], move_totals[place - 1]
                    place -= 1
                if place < count:
                    moves[place], move_totals[place] = 4 * state + action, total
        first = search.leaders[step] = last
        for place in range(count):
            if move_totals[place] >= move_totals[0] - margin:
                advance(search, moves[place] >> 2, moves[place] & 3, last)
                totals[last] = move_totals[place]
                last += 1
    return first


@helper
def score_state(scorer: Scorer, search: Search, state: int, end: int) -> None:
    """Leave the actions' scores in `search.scores`, and the state's keys in its scratch."""
    states, fields = search.states, search.instance.fields[0]
    below = states[state, State.below]
    for part in range(_PARTS):
        fields[part], fields[_PARTS + part] = states[state, part], states[below, part]
    fields[2 * _PARTS] = states[states[below, State.below], State.top]
    for ahead in range(3):
        token = states[state, State.next] + ahead
        fields[2 * _PARTS + 1 + ahead] = token if token < end else -1
    fields[2 * _PARTS + 4] = bucket(fields[0] - fields[_PARTS]) if below else 0
    row = np.int64(0)
    score(scorer, search.instance, row, row, row + 1, search.scratch, search.scores)


@helper
def advance(search: Search, state: int, action: int, result: int) -> None:
    old, new, columns = search.states[state], search.states[result], search.instance.columns
    below = search.states[old[State.below]]
    kept = below if action == RIGHT else old
    for part in range(_PARTS):
        new[part] = -1 if action == SHIFT else kept[part]
    new[State.below], new[State.next] = below[State.below], old[State.next]
    new[State.previous], new[State.action] = state, action
    if action == SHIFT:
        new[State.top] = new[State.edge] = old[State.next]
        new[State.below], new[State.next] = state, old[State.next] + 1
    elif action == LEFT:
        new[State.left], new[State.second_left], new[State.edge] = below[State.top], old[State.left], below[State.edge]
        new[State.left_frame] = combine(old[State.left_frame], columns[below[State.top], Column.supertag])
    else:
        new[State.right], new[State.second_right] = old[State.top], below[State.right]
        new[State.right_frame] = combine(below[State.right_frame], columns[old[State.top], Column.supertag])
