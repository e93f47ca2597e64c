"""The exact search for the best coalition and assignment (Yang and Zong, section 5.3).

No core role stands twice, so a coalition is a set, held as bits. The paper tries every order of every coalition.
Dynamic programming over (candidates so far, roles used) finds the same best in time linear in the candidates, and also
keeps spans from overlapping.
"""

from typing import NamedTuple

import numpy as np

from srl_spark.linear.jit import compiled, helper

LEFT_OUT = -1
IMPOSSIBLE = -1e30


class Choices(NamedTuple):
    """A predicate's candidates are at `offsets[p]:offsets[p + 1]`, in the order of their ends."""

    starts: np.ndarray
    ends: np.ndarray
    gains: np.ndarray
    """float64 (candidates, core roles + 1): what each core role adds to the total, then what a free one does."""
    offsets: np.ndarray
    priors: np.ndarray
    """float64 (predicates, 2 ** core roles): what each coalition adds."""


def search(choices: Choices) -> np.ndarray:
    """Each candidate's column of `gains` in its predicate's best structure, or `LEFT_OUT`."""
    shape = (int(np.diff(choices.offsets).max(initial=0)) + 1, choices.priors.shape[1])
    chosen = np.full(len(choices.starts), LEFT_OUT)
    _search_all(choices, np.empty(shape), np.empty(shape, np.int8), chosen)
    return chosen


@compiled
def _search_all(choices: Choices, totals: np.ndarray, moves: np.ndarray, chosen: np.ndarray) -> None:
    free = choices.gains.shape[1] - 1
    for predicate in range(len(choices.priors)):
        first, last = choices.offsets[predicate], choices.offsets[predicate + 1]
        starts, ends, prior = choices.starts[first:last], choices.ends[first:last], choices.priors[predicate]
        _fill(starts, ends, choices.gains[first:last], totals, moves)
        count, best = last - first, 0
        for coalition in range(len(prior)):
            if totals[count, coalition] + prior[coalition] > totals[count, best] + prior[best]:
                best = coalition
        while count:
            move = chosen[first + count - 1] = moves[count, best]
            best -= 1 << move if LEFT_OUT < move < free else 0
            count = count - 1 if move == LEFT_OUT else _compatible(starts, ends, count - 1)


@helper
def _fill(starts: np.ndarray, ends: np.ndarray, gains: np.ndarray, totals: np.ndarray, moves: np.ndarray) -> None:
    """`totals[n, c]` is the best that the first `n` candidates reach with exactly the coalition `c`."""
    free = gains.shape[1] - 1
    for coalition in range(totals.shape[1]):
        totals[0, coalition] = IMPOSSIBLE if coalition else 0
    for candidate in range(len(starts)):
        before = totals[_compatible(starts, ends, candidate)]
        for coalition in range(totals.shape[1]):
            best, move = totals[candidate, coalition], LEFT_OUT
            for role in range(free + 1):
                bit = 1 << role if role < free else 0
                if coalition & bit == bit and before[coalition - bit] + gains[candidate, role] > best:
                    best, move = before[coalition - bit] + gains[candidate, role], role
            totals[candidate + 1, coalition], moves[candidate + 1, coalition] = best, move


@helper
def _compatible(starts: np.ndarray, ends: np.ndarray, candidate: int) -> int:
    """How many candidates end before this one starts."""
    count = candidate
    while count and ends[count - 1] > starts[candidate]:
        count -= 1
    return count
