"""An arc-standard dependency parser with a beam. It finds heads; `relations` names the arcs afterwards.

A state describes only the top of its stack and points at the state below, so that a transition takes constant time.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from srl_spark.linear.jit import compiled, helper, inline
from srl_spark.linear.model import LinearModel, Scorer, score
from srl_spark.linear.symbols import bucket, combine
from srl_spark.linear.templates import Block, Instances, make_block
from srl_spark.text.batch import Column

ACTIONS = ("shift", "left", "right")
SHIFT, LEFT, RIGHT = range(3)
_SUBTREE = ("", "l", "ll", "r", "rr", "edge", "_left", "_right")
PARSER_FIELDS = (*(top + part for top in ("s0", "s1") for part in _SUBTREE), "s2", "b0", "b1", "b2", "distance")
"""The stack's words, each with its two outermost dependents on either side, its subtree's first word and the supertags
of all its left and right dependents; then the buffer."""
_PARTS = len(_SUBTREE)
_LANES = 32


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
    """Room to parse a group of sentences in step, so that their states are scored as one block.

    Each sentence has a lane of `states`, in which state 0 is the empty stack and the steps follow each other.
    """

    states: np.ndarray
    totals: np.ndarray
    steps: np.ndarray
    """(lanes, steps): where the beam after each number of steps begins, best state first."""
    best_moves: np.ndarray
    best_totals: np.ndarray
    scores: np.ndarray
    instances: Instances
    block: Block


def make_search(scorer: Scorer, columns: np.ndarray, width: int, lanes: int, longest: int) -> Search:
    size = 2 * longest * (width + 1) + 1  # training adds the correct derivation to the beam's states
    rows = max(lanes * width, 2 * longest)
    return Search(
        np.empty((lanes, size, len(State)), np.int64),
        np.empty((lanes, size), np.float32),
        np.empty((lanes, 2 * longest + 2), np.int64),
        np.empty(width, np.int64),
        np.empty(width, np.float32),
        np.empty((rows, scorer.weights.shape[1]), np.float32),
        Instances(columns, np.empty((rows, len(PARSER_FIELDS)), np.int64), np.empty(0, np.int64)),
        make_block(scorer.templates),
    )


def parse(model: LinearModel, width: int, columns: np.ndarray, sentences: np.ndarray) -> np.ndarray:
    """Each token's head, or -1 for its sentence's one root. The trees are projective."""
    heads, lengths = np.full(len(columns), -1, np.int64), sentences[1:] - sentences[:-1]
    spans = sentences[lengths.argsort()[:, None] + (0, 1)]  # sentences of like length finish together
    search = make_search(model.scorer, columns, width, min(_LANES, len(spans)), int(lengths.max(initial=0)))
    _parse_all(model.scorer, search, np.float32(model.beam), spans, heads)
    return heads


@compiled
def _parse_all(scorer: Scorer, search: Search, margin: np.float32, spans: np.ndarray, heads: np.ndarray) -> None:
    for first in range(0, len(spans), _LANES):
        group = spans[first : first + _LANES]
        beam_search(scorer, search, margin, group)
        for lane in range(len(group)):
            states, state = search.states[lane], search.steps[lane, step_count(group[lane])]
            while state:
                action = states[state, State.action]
                if action != SHIFT:
                    heads[states[state, State.left if action == LEFT else State.right]] = states[state, State.top]
                state = states[state, State.previous]


@inline
def step_count(span: np.ndarray) -> int:
    return int(2 * (span[1] - span[0]) - 1)


@helper
def beam_search(scorer: Scorer, search: Search, margin: np.float32, spans: np.ndarray) -> None:
    """`spans` is (sentences, 2) token offsets. States that fall `margin` behind their sentence's best are dropped."""
    longest = 0
    for lane in range(len(spans)):
        empty = search.states[lane, 0]
        for part in range(len(empty)):
            empty[part] = -1
        empty[State.below], empty[State.next], search.totals[lane, 0] = 0, spans[lane, 0], 0
        search.steps[lane, 0], search.steps[lane, 1] = 0, 1
        longest = max(longest, step_count(spans[lane]))
    for step in range(longest):
        row = 0
        for lane in range(len(spans)):
            if step < step_count(spans[lane]):
                for state in range(search.steps[lane, step], search.steps[lane, step + 1]):
                    describe_state(search.states[lane], state, spans[lane, 1], search.instances.fields[row])
                    row += 1
        score(scorer, search.instances, search.block, search.scores[:row])
        row = 0
        for lane in range(len(spans)):
            if step < step_count(spans[lane]):
                row = _extend_beam(search, lane, step, spans[lane, 1], margin, row)


@inline
def _extend_beam(search: Search, lane: int, step: int, end: int, margin: np.float32, row: int) -> int:
    """The beam's states have their scores from `row` on. Returns the row after theirs."""
    states, totals, moves, move_totals = search.states[lane], search.totals[lane], search.best_moves, search.best_totals
    last, count = search.steps[lane, step + 1], 0
    for state in range(search.steps[lane, step], last):
        can_shift, can_reduce = states[state, State.next] < end, states[state, State.below] > 0
        for action in range(SHIFT if can_shift else LEFT, RIGHT + 1 if can_reduce else LEFT):
            total = totals[state] + search.scores[row, action]
            if count and total < move_totals[0] - margin:
                continue
            place, count = count, min(count + 1, len(moves))
            while place and move_totals[place - 1] < total:
                if place < count:
                    moves[place], move_totals[place] = moves[place - 1], move_totals[place - 1]
                place -= 1
            if place < count:
                moves[place], move_totals[place] = 4 * state + action, total
        row += 1
    for place in range(count):
        if move_totals[place] >= move_totals[0] - margin:
            advance(states, search.instances.columns, moves[place] >> 2, moves[place] & 3, last)
            totals[last] = move_totals[place]
            last += 1
    search.steps[lane, step + 2] = last
    return row


@inline
def describe_state(states: np.ndarray, state: int, end: int, fields: np.ndarray) -> None:
    below = states[state, State.below]
    for part in range(_PARTS):
        fields[part], fields[_PARTS + part] = states[state, part], states[below, part]
    fields[2 * _PARTS] = states[states[below, State.below], State.top]
    for ahead in range(3):
        token = states[state, State.next] + ahead
        fields[2 * _PARTS + 1 + ahead] = token if token < end else -1
    fields[2 * _PARTS + 4] = bucket(fields[0] - fields[_PARTS]) if below else 0


@inline
def advance(states: np.ndarray, columns: np.ndarray, state: int, action: int, result: int) -> None:
    old, new = states[state], states[result]
    below = states[old[State.below]]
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
