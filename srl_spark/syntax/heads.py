"""Turns a constituent tree into a labelled dependency tree, by a language's head rules."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Relation(NamedTuple):
    """A dependent takes the name of the first relation that fits it. The patterns are regular expressions."""

    name: str
    child: str
    """The dependent's phrase label, or its tag if it is a bare word."""
    parent: str = ".*"
    side: str = "."
    """`<` for a dependent before its head, `>` for one after it."""
    word: str = ".*"
    """The dependent's head word, as `TAG/word` with the word in lower case."""
    head: str = ".*"
    """The word that it depends on, written in the same way."""
    coordinated: bool = False
    """Fits only in a phrase with a conjunction, and only a child of the same kind as the head child."""


@dataclass(frozen=True)
class HeadRules:
    heads: dict[str, str]
    """For each phrase label, patterns to try in turn: `<X` takes the first child that is an X, `>X` the last."""
    fallback: str
    """The patterns to try after those, and for an unlisted label."""
    conjunction: str
    first_conjunct_heads: bool
    relations: Sequence[Relation]


class _Child(NamedTuple):
    label: str
    head: int


def phrases_to_dependencies(
    words: Sequence[str], tags: Sequence[str], phrases: Sequence[tuple[str, int, int]], rules: HeadRules
) -> tuple[list[int], list[str]]:
    """Each word's head (-1 for the root) and relation. `phrases` are label, start and end, parents first."""
    heads, relations = [-1] * len(words), ["ROOT"] * len(words)
    described = [f"{tag}/{word.lower()}" for tag, word in zip(tags, words, strict=True)]
    # From the leaves up, each phrase replaces its children, which are kept under their first words.
    tops = {position: _Child(tag, position) for position, tag in enumerate(tags)}
    for label, start, end in [*reversed(phrases), ("TOP", 0, len(words))]:
        children = [tops.pop(position) for position in range(start, end) if position in tops]
        joints = [i for i, child in enumerate(children[1:-1], 1) if re.fullmatch(rules.conjunction, child.label)]
        candidates = children[: joints[0]] if joints and rules.first_conjunct_heads else children
        head = _head_child(candidates, f"{rules.heads.get(label, '')} {rules.fallback}")
        for child in (child for child in children if child != head):
            side = "<" if child.head < head.head else ">"
            facts = (child.label, label, side, described[child.head], described[head.head])
            is_conjunct = bool(joints) and child.label[0] == head.label[0]
            heads[child.head], relations[child.head] = head.head, _relation(rules.relations, facts, is_conjunct)
        tops[start] = _Child(label, head.head)
    return heads, relations


def _head_child(children: list[_Child], patterns: str) -> _Child:
    for pattern in patterns.split():
        for child in children if pattern[0] == "<" else reversed(children):
            if re.fullmatch(pattern[1:], child.label):
                return child
    return children[0]


def _relation(relations: Sequence[Relation], facts: tuple[str, ...], is_conjunct: bool) -> str:
    for relation in relations:
        if (is_conjunct or not relation.coordinated) and all(map(re.fullmatch, relation[1:-1], facts)):
            return relation.name
    return "dep"
