"""Dependency trees as flat arrays, and the instances from which a model names their arcs."""

from typing import NamedTuple

import numpy as np

from srl_spark.linear.jit import compiled
from srl_spark.linear.symbols import bucket
from srl_spark.linear.templates import Instances

RELATION_FIELDS = ("token", "head", "grandparent", "left", "right", "first", "before", "side", "distance")


class Dependencies(NamedTuple):
    heads: np.ndarray
    """-1 for a root."""
    firsts: np.ndarray
    lasts: np.ndarray
    """The first and last token of each token's subtree."""
    offsets: np.ndarray
    dependents: np.ndarray
    """Those of token `t`, in text order, are at `offsets[t]:offsets[t + 1]`. The roots follow them all."""


def heads_to_dependencies(heads: np.ndarray) -> Dependencies:
    size = len(heads)
    tree = Dependencies(heads, np.arange(size), np.arange(size), np.zeros(size + 1, np.int64), np.empty(size, np.int64))
    _link(tree)
    return tree


@compiled
def _link(tree: Dependencies) -> None:
    heads, firsts, lasts, offsets, dependents = tree
    size = len(heads)
    for token in range(size):
        offsets[heads[token]] += 1  # -1 is the last entry: the roots
    for token in range(size):
        offsets[token + 1] += offsets[token]
    for token in range(size - 1, -1, -1):
        head = heads[token]
        offsets[head] -= 1
        dependents[offsets[head]] = token
        while head >= 0 and lasts[head] < token:
            lasts[head], head = token, heads[head]
    for token in range(size):
        head = heads[token]
        while head >= 0 and firsts[head] > token:
            firsts[head], head = token, heads[head]


def relation_instances(columns: np.ndarray, tree: Dependencies) -> Instances:
    """One instance a token, in the order of `tree.dependents`: a head's dependents form a sequence, a root its own."""
    fields = np.empty((len(columns), len(RELATION_FIELDS)), np.int64)
    opens = np.ones(len(columns) + 1, bool)
    _describe_arcs(tree, fields, opens)
    return Instances(columns, fields, opens.nonzero()[0])


@compiled
def _describe_arcs(tree: Dependencies, fields: np.ndarray, opens: np.ndarray) -> None:
    heads, firsts, _, offsets, dependents = tree
    for place in range(len(dependents)):
        token, row = dependents[place], fields[place]
        head, start, end = heads[token], offsets[token], offsets[token + 1]
        opens[place] = head < 0 or place == offsets[head]
        row[0], row[1], row[2] = token, head, heads[head] if head >= 0 else -1
        row[3] = dependents[start] if start < end and dependents[start] < token else -1
        row[4] = dependents[end - 1] if start < end and dependents[end - 1] > token else -1
        row[5], row[6] = firsts[token], firsts[token] - 1 if head >= 0 and firsts[token] > firsts[head] else -1
        row[7] = 0 if head < 0 else 1 + (token > head)
        row[8] = 0 if head < 0 else bucket(abs(token - head)) * (1 if token > head else -1)


@compiled
def make_projective(heads: np.ndarray, sentences: np.ndarray) -> None:
    """Give each sentence one root, and lift every arc that crosses another."""
    for sentence in range(len(sentences) - 1):
        start, end, root = sentences[sentence], sentences[sentence + 1], -1
        for token in range(start, end):
            if heads[token] < 0:
                heads[token], root = root, token if root < 0 else root
        changed = True
        while changed:
            changed = False
            for token in range(start, end):
                head = heads[token]
                for between in range(min(token, head) + 1, max(token, head) if head >= 0 else 0):
                    while between >= 0 and between != head:
                        between = heads[between]
                    if between != head:
                        heads[token], changed = heads[head], True
                        break
