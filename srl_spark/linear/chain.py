"""Viterbi and forward-backward for a first-order chain, over the labels that can still win."""

from typing import NamedTuple

import numpy as np

from srl_spark.linear.jit import compiled, helper

FORBIDDEN = np.float32(-1e9)
"""The score of a label or a transition that a constraint rules out."""


class Lattice(NamedTuple):
    """The surviving (position, label) nodes of one sequence. Node 0 is the start; position `p` has `ends[p:p + 2]`."""

    ends: np.ndarray
    labels: np.ndarray
    best: np.ndarray
    back: np.ndarray
    forward: np.ndarray
    backward: np.ndarray
    candidates: np.ndarray


def make_lattice(longest: int, width: int) -> Lattice:
    nodes = longest * width + 1
    return Lattice(
        np.empty(longest + 1, np.int64),
        np.empty(nodes, np.uint32),
        np.empty(nodes, np.float32),
        np.empty(nodes, np.uint32),
        np.empty(nodes),
        np.empty(nodes),
        np.empty(width, np.float32),
    )


def decode(
    scores: np.ndarray, offsets: np.ndarray, transitions: np.ndarray, beam: float, marginals: bool = False
) -> np.ndarray:
    """The best path of each sequence. With `marginals`, each label's probability replaces its score in `scores`.

    `scores` is float32 (instances, width), and `transitions` (labels + 1, width) with the start in its last row.
    A label is dropped once its best path is `beam` behind the leader; with an infinite beam the result is exact.
    """
    lattice = make_lattice(int((offsets[1:] - offsets[:-1]).max(initial=0)), scores.shape[1])
    path = np.empty(len(scores), np.int64)
    _decode_all(scores, offsets, transitions, np.float32(min(beam, float(-FORBIDDEN / 2))), marginals, lattice, path)
    return path


@compiled
def _decode_all(
    scores: np.ndarray,
    offsets: np.ndarray,
    transitions: np.ndarray,
    beam: np.float32,
    marginals: bool,
    lattice: Lattice,
    path: np.ndarray,
) -> None:
    for sequence in range(len(offsets) - 1):
        start, end = offsets[sequence], offsets[sequence + 1]
        node = viterbi(scores[start:end], transitions, beam, lattice)
        for row in range(end - 1, start - 1, -1):
            path[row] = lattice.labels[node]
            node = lattice.back[node]
        if marginals and end > start:
            find_marginals(scores[start:end], transitions, lattice)


@helper
def viterbi(scores: np.ndarray, transitions: np.ndarray, beam: np.float32, lattice: Lattice) -> int:
    """Fill the lattice, and return the last node of the best path."""
    ends, labels, best, back, _, _, candidates = lattice
    labels[0], best[0], ends[0] = len(transitions) - 1, 0, 1
    first, leader = 0, 0
    for position in range(len(scores)):
        last = count = ends[position]
        for label in range(len(candidates)):
            candidates[label] = best[first] + transitions[labels[first], label] + scores[position, label]
        for node in range(first + 1, last):
            for label in range(len(candidates)):
                reached = best[node] + transitions[labels[node], label] + scores[position, label]
                candidates[label] = reached if reached > candidates[label] else candidates[label]
        top = candidates[0]
        for label in range(len(candidates)):
            top = candidates[label] if candidates[label] > top else top
        for label in range(len(transitions) - 1):
            labels[np.uint64(count)] = label
            count += candidates[label] >= top - beam
        leader = last
        for new in range(last, count):
            label, source = labels[new], first
            for node in range(first + 1, last):
                if best[node] + transitions[labels[node], label] > best[source] + transitions[labels[source], label]:
                    source = node
            best[new], back[new] = candidates[label] - top, source
            if best[new] > best[leader]:
                leader = new
        first, ends[position + 1] = last, count
    return leader


@helper
def find_marginals(scores: np.ndarray, transitions: np.ndarray, lattice: Lattice) -> None:
    ends, labels, _, _, forward, backward, _ = lattice
    length = len(scores)
    forward[0] = 0.0
    for position in range(length):
        first = ends[position - 1] if position else 0
        for node in range(ends[position], ends[position + 1]):
            total = np.float64(2 * FORBIDDEN)
            for before in range(first, ends[position]):
                total = _log_add(total, forward[before] + transitions[labels[before], labels[node]])
            forward[node] = total + scores[position, labels[node]]
    everything = np.float64(2 * FORBIDDEN)
    for node in range(ends[length - 1], ends[length]):
        everything = _log_add(everything, forward[node])
        backward[node] = 0.0
    for position in range(length - 1, 0, -1):
        for node in range(ends[position - 1], ends[position]):
            total = np.float64(2 * FORBIDDEN)
            for after in range(ends[position], ends[position + 1]):
                step = transitions[labels[node], labels[after]] + scores[position, labels[after]]
                total = _log_add(total, step + backward[after])
            backward[node] = total
    for position in range(length):
        for label in range(scores.shape[1]):
            scores[position, label] = 0
        for node in range(ends[position], ends[position + 1]):
            scores[position, labels[node]] = np.exp(np.float32(forward[node] + backward[node] - everything))


@helper
def _log_add(left: np.float64, right: np.float64) -> np.float64:
    high, gap = max(left, right), np.float32(-abs(left - right))
    return np.float64(high + np.log(np.float32(1) + np.exp(gap)) if gap > -15 else high)
