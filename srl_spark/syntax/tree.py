"""The one phrase tree, built from a dependency parse or from treebank brackets."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from srl_spark.linear.jit import compiled, helper
from srl_spark.linear.symbols import EMPTY, combine, symbols
from srl_spark.syntax.dependencies import Dependencies, heads_to_dependencies
from srl_spark.text.batch import Column


class Tree(NamedTuple):
    """One entry a node, over all sentences of a batch. Node `t` is the leaf of token `t`; the phrases follow."""

    tags: np.ndarray
    heads: np.ndarray
    """The head token."""
    starts: np.ndarray
    ends: np.ndarray
    parents: np.ndarray
    """-1 for a sentence's root."""
    depths: np.ndarray
    offsets: np.ndarray
    children: np.ndarray
    """Those of node `n`, in text order, are at `offsets[n]:offsets[n + 1]`."""


def dependencies_to_tree(columns: np.ndarray, dependencies: Dependencies) -> Tree:
    """Each token heads one phrase, tagged with its relation, that holds its leaf and its dependents' phrases."""
    tokens, heads = np.arange(len(columns)), dependencies.heads
    return _make_tree(
        np.concatenate((columns[:, Column.tag], columns[:, Column.relation])),
        np.concatenate((tokens, tokens)),
        np.concatenate((tokens, dependencies.firsts)),
        np.concatenate((tokens, dependencies.lasts)) + 1,
        np.concatenate((tokens + len(tokens), np.where(heads < 0, -1, heads + len(tokens)))),
    )


def brackets_to_tree(tags: Sequence[str], phrases: Sequence[tuple[str, int, int]], heads: np.ndarray) -> Tree:
    """`phrases` are label, start and end, parents first. `heads` are the dependencies that head rules give them."""
    tokens = np.arange(len(tags))
    parents, phrase_heads = np.full(len(tags) + len(phrases), -1), []
    for node, (_, start, end) in enumerate(phrases, len(tags)):
        parents[node], parents[start:end] = parents[start], node
        phrase_heads.append(start + int(((heads[start:end] < start) | (heads[start:end] >= end)).argmax()))
    return _make_tree(
        symbols([*tags, *(label for label, _, _ in phrases)]),
        np.array([*tokens, *phrase_heads], np.int64),
        np.array([*tokens, *(start for _, start, _ in phrases)], np.int64),
        np.array([*tokens + 1, *(end for _, _, end in phrases)], np.int64),
        parents,
    )


def _make_tree(tags: np.ndarray, heads: np.ndarray, starts: np.ndarray, ends: np.ndarray, parents: np.ndarray) -> Tree:
    links = heads_to_dependencies(parents)
    tree = Tree(tags, heads, starts, ends, parents, np.zeros(len(tags), np.int64), links.offsets, links.dependents)
    _order(tree)
    return tree


@compiled
def _order(tree: Tree) -> None:
    """Sort each node's children, of which few are out of place, and fill in the depths."""
    for node in range(len(tree.tags)):
        children = tree.children[tree.offsets[node] : tree.offsets[node + 1]]
        for place in range(len(children) - 2, -1, -1):
            while place + 1 < len(children) and tree.starts[children[place]] > tree.starts[children[place + 1]]:
                children[place], children[place + 1] = children[place + 1], children[place]
                place += 1
        above = tree.parents[node]
        while above >= 0:
            tree.depths[node], above = tree.depths[node] + 1, tree.parents[above]


@helper
def root_of(tree: Tree, node: int) -> int:
    while tree.parents[node] >= 0:
        node = tree.parents[node]
    return node


@helper
def path_between(tree: Tree, source: int, target: int) -> tuple[int, int]:
    """The tags up from `source` and down to `target`, without the highest node's; and that node, or -1.

    A tag that repeats counts once, so that a chain of conjuncts or of verb phrases is one step.
    """
    up = down = EMPTY
    last_up = last_down = EMPTY
    while source != target:
        if target < 0 or (source >= 0 and tree.depths[source] >= tree.depths[target]):
            up = up if tree.tags[source] == last_up else combine(up, tree.tags[source])
            last_up, source = tree.tags[source], tree.parents[source]
        else:
            down = down if tree.tags[target] == last_down else combine(down, tree.tags[target])
            last_down, target = tree.tags[target], tree.parents[target]
    return combine(up, down), source


@helper
def expansion(tree: Tree, node: int) -> int:
    """The rule that expands `node`: its children's tags."""
    rule = EMPTY
    for child in tree.children[tree.offsets[node] : tree.offsets[node + 1]]:
        rule = combine(rule, tree.tags[child])
    return rule
