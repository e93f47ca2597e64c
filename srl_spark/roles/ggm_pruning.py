"""A predicate's candidate arguments (Yang and Zong, section 4).

Xue's pruning keeps the sisters of each node on the *spine*, from the predicate up to the root, unless they are
coordinated with it, and the children of those that are prepositional phrases. A predicted tree lacks many arguments'
phrases, so wide pruning adds runs of sisters, parts of sisters and stretches between marks. It keeps those whose
*shape* was often enough an argument's in training.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from srl_spark.linear.jit import ZERO, compiled, helper, inline
from srl_spark.linear.symbols import combine, symbol, symbol_set
from srl_spark.syntax.tree import Tree, root_of
from srl_spark.text.batch import Column, Kind

SHAPES = 1 << 18
"""Shapes are hashed to this many numbers."""
MAX_CANDIDATES = 96
PREPOSITIONAL = symbol_set("PP prep agent nmod:prep")
PAUSES = symbol_set(", ; : 。 ! ? .")
_CONJUNCT, _CONJUNCTION, _QUOTE = symbol("conj"), symbol("CC"), symbol('"')
_OPENERS, _CLOSERS = symbol_set("( [ 《 〈 【"), symbol_set(") ] 》 〉 】")
_TITLE = symbol_set("《 》")
_LONGEST_RUN = 6
_WIDE_LEVELS = 6


class Form(IntEnum):
    SISTER = 0
    CHILD = 1
    RUN = 2
    OPENING = 3
    """A sister's first few children."""
    CLOSING = 4
    STRETCH = 5


class Candidate(IntEnum):
    start = 0
    end = 1
    node = 2
    """The node that stands for it in paths."""
    form = 3
    level = 4
    shape = 5


class Pruning(NamedTuple):
    wide: bool
    shapes: np.ndarray
    """bool (SHAPES): those to keep."""
    limit: int = MAX_CANDIDATES


class Candidates(NamedTuple):
    rows: np.ndarray
    """int32 (candidates, len(Candidate)). A predicate's spans are distinct, and in the order of their ends."""
    offsets: np.ndarray
    """(predicates + 1)"""


class _Collector(NamedTuple):
    columns: np.ndarray
    tree: Tree
    shapes: np.ndarray
    predicate: int
    root: int
    rows: np.ndarray
    size: np.ndarray
    """Its first entry counts the rows that are filled."""


def prune(columns: np.ndarray, tree: Tree, predicates: np.ndarray, pruning: Pruning) -> Candidates:
    rows = np.empty((len(predicates) * pruning.limit, len(Candidate)), np.int32)
    offsets = np.zeros(len(predicates) + 1, np.int64)
    _prune_all(columns, tree, predicates, pruning, Candidates(rows, offsets))
    return Candidates(rows[: offsets[-1]], offsets)


@compiled
def _prune_all(columns: np.ndarray, tree: Tree, predicates: np.ndarray, pruning: Pruning, found: Candidates) -> None:
    for index in range(len(predicates)):
        predicate, first = predicates[index], found.offsets[index]
        rows, size = found.rows[first : first + pruning.limit], found.offsets[index + 1 :]
        collector = _Collector(columns, tree, pruning.shapes, predicate, root_of(tree, predicate), rows, size)
        node, level = predicate, ZERO
        while node != collector.root:
            _add_sisters(collector, node, level, pruning.wide)
            node, level = tree.parents[node], level + 1
        if pruning.wide:
            _add_stretches(collector)
        _sort_by_end(rows[: size[0]])
        size[0] += first


@helper
def _add_sisters(collector: _Collector, node: int, level: int, wide: bool) -> None:
    tree, parent = collector.tree, collector.tree.parents[node]
    sisters, own, conjoined = tree.children[tree.offsets[parent] : tree.offsets[parent + 1]], 0, False
    for place in range(len(sisters)):
        own = place if sisters[place] == node else own
        conjoined |= tree.tags[sisters[place]] == _CONJUNCTION
    for place in range(len(sisters)):
        sister, tag = sisters[place], tree.tags[sisters[place]]
        if place == own or (not wide and (tag == _CONJUNCT or (conjoined and tag == tree.tags[node]))):
            continue
        _add_run(collector, sisters[place : place + 1], Form.SISTER, level)
        children, widen = tree.children[tree.offsets[sister] : tree.offsets[sister + 1]], wide and level < _WIDE_LEVELS
        for cut in range(len(children) if len(children) > 1 and (widen or tag in PREPOSITIONAL) else 0):
            _add_run(collector, children[cut : cut + 1], Form.CHILD, level)
            if widen and 1 < cut <= 2 * _LONGEST_RUN:
                _add_run(collector, children[:cut], Form.OPENING, level)
            if widen and 0 < cut <= min(_LONGEST_RUN, len(children) - 2):
                _add_run(collector, children[cut:], Form.CLOSING, level)
    if wide and level < _WIDE_LEVELS:
        _add_runs(collector, sisters[max(own - 2 * _LONGEST_RUN, 0) : own], level)
        _add_runs(collector, sisters[own + 1 : own + 1 + 2 * _LONGEST_RUN], level)


@helper
def _add_runs(collector: _Collector, sisters: np.ndarray, level: int) -> None:
    for first in range(len(sisters)):
        for last in range(first + 1, len(sisters) if first == 0 else min(first + _LONGEST_RUN, len(sisters))):
            if not (_is_mark(collector, sisters[first]) or _is_mark(collector, sisters[last])):
                _add_run(collector, sisters[first : last + 1], Form.RUN, level)


@inline
def _is_mark(collector: _Collector, node: int) -> bool:
    return bool(collector.columns[collector.tree.heads[node], Column.kind] == Kind.PUNCTUATION)


@helper
def _add_run(collector: _Collector, nodes: np.ndarray, form: Form, level: int) -> None:
    """The run's head stands for it, or else its widest node."""
    tree, main = collector.tree, nodes[0]
    head = tree.heads[tree.parents[main]]
    for node in nodes[1:]:
        wider = tree.ends[node] - tree.starts[node] >= tree.ends[main] - tree.starts[main]
        if tree.heads[node] == head or (wider and tree.heads[main] != head and not _is_mark(collector, node)):
            main = node
    _add(collector, tree.starts[nodes[0]], tree.ends[nodes[-1]], main, form, level)


@helper
def _add_stretches(collector: _Collector) -> None:
    """From next to the predicate, or a word further, to the nearest marks; and the clauses before its own."""
    columns, predicate = collector.columns, collector.predicate
    start, end = collector.tree.starts[collector.root], collector.tree.ends[collector.root]
    pauses = 0
    for token in range(predicate + 1, end + 1):
        if token == end or columns[token, Column.word] in PAUSES:
            if pauses < 2 or token == end:
                _add_stretch(collector, predicate + 1, token, pauses)
                _add_stretch(collector, predicate + 2, token, pauses)
            pauses += 1
    limit, pauses = predicate, 0
    for token in range(predicate - 1, start - 2, -1):
        if token < start or columns[token, Column.word] in PAUSES:
            if pauses < 3:
                _add_stretch(collector, token + 1, limit, pauses)
                _add_stretch(collector, token + 1 if pauses == 0 else start, limit - (pauses == 0), pauses)
            limit, pauses = token, pauses + 1


@helper
def _add_stretch(collector: _Collector, start: int, end: int, pauses: int) -> None:
    tree, main = collector.tree, -1
    for token in range(start, end):
        if not _is_mark(collector, token) and (main < 0 or tree.depths[token] <= tree.depths[main]):
            main = token
    if main >= 0:
        above = tree.parents[main]
        outside = above >= 0 and not tree.starts[above] <= collector.predicate < tree.ends[above]
        _add(collector, start, end, above if outside else main, Form.STRETCH, pauses)


@inline
def _add(collector: _Collector, start: int, end: int, node: int, form: Form, level: int) -> None:
    columns, tree, shapes, predicate, root, rows, size = collector
    start, end = _trim(collector, start, end)
    if start == end or size[0] == len(rows):
        return
    gap = start - predicate if start > predicate else end - 1 - predicate
    first_of_clause = start == tree.starts[root] or columns[start - 1, Column.kind] == Kind.PUNCTUATION
    last_of_clause = end == tree.ends[root] or columns[end, Column.kind] == Kind.PUNCTUATION
    outline = 8 * (8 * form.value + min(level, 2)) + 4 * (gap > 0) + 2 * (abs(gap) <= 2)
    outline += last_of_clause if gap > 0 else first_of_clause
    shape = combine(combine(outline, tree.tags[node]), columns[end - 1, Column.kind]) % SHAPES
    if not shapes[shape]:
        return
    for other in range(size[0]):
        if rows[other, Candidate.start] == start and rows[other, Candidate.end] == end:
            return
    row = rows[size[0]]
    row[Candidate.start], row[Candidate.end], row[Candidate.node] = start, end, node
    row[Candidate.form], row[Candidate.level], row[Candidate.shape] = form.value, level, shape
    size[0] += 1


@inline
def _trim(collector: _Collector, start: int, end: int) -> tuple[int, int]:
    """Drop the marks at both ends. Then take in a title's brackets, and a bracket or quote whose partner is inside."""
    columns, tree, _, predicate, root, _, _ = collector
    while start < end and columns[start, Column.kind] == Kind.PUNCTUATION:
        start += 1
    while start < end and columns[end - 1, Column.kind] == Kind.PUNCTUATION:
        end -= 1
    before = columns[start - 1, Column.word] if tree.starts[root] < start != predicate + 1 else 0
    after = columns[end, Column.word] if predicate != end < tree.ends[root] else 0
    if start == end or not (before in _OPENERS or after in _CLOSERS or _QUOTE in (before, after)):
        return start, end
    depth = unopened = quotes = 0
    for token in range(start, end):
        word = columns[token, Column.word]
        depth += (word in _OPENERS) - (word in _CLOSERS)
        unopened, quotes = max(unopened, -depth), quotes ^ (word == _QUOTE)
    title = before == _TITLE[0] and after == _TITLE[1]
    opens = title or (unopened > 0 and before in _OPENERS) or (quotes > 0 and before == _QUOTE)
    closes = title or (depth + unopened > 0 and after in _CLOSERS) or (quotes > 0 and after == _QUOTE)
    return start - opens, end + closes


@helper
def _sort_by_end(rows: np.ndarray) -> None:
    for row in range(1, len(rows)):
        while row and rows[row - 1, Candidate.end] > rows[row, Candidate.end]:
            for part in range(rows.shape[1]):
                rows[row - 1, part], rows[row, part] = rows[row, part], rows[row - 1, part]
            row -= 1
