"""What the three classifiers can know of a candidate (Yang and Zong, sections 4.2, 5.1 and 6.3)."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from srl_spark.linear.index import Index
from srl_spark.linear.jit import ZERO, compiled, helper
from srl_spark.linear.model import Arrays
from srl_spark.linear.symbols import EMPTY, NOTHING, bucket, combine, symbol_set
from srl_spark.linear.templates import Instances
from srl_spark.roles.ggm_pruning import PAUSES, PREPOSITIONAL, Candidate, Candidates
from srl_spark.syntax.tree import Tree, expansion, path_between, root_of
from srl_spark.text.batch import Column, Kind


class Field(IntEnum):
    """Up to `junction` they are tokens, and up to `verb_class` they describe the predicate."""

    predicate = 0
    governor = 1
    """The head of the smallest phrase around the predicate that it does not head."""
    previous = 2
    next = 3
    head = 4
    content = 5
    first = 6
    last = 7
    before = 8
    after = 9
    junction = 10
    """The head of the smallest phrase that holds both the candidate and the predicate."""
    verb_class = 11
    subcat = 12
    predicate_tag = 13
    predicate_parent = 14
    frame = 15
    """Subcat frame+: the noun phrases on either side of the predicate, and the candidate's place among them."""
    phrase = 16
    parent = 17
    path = 18
    junction_tag = 19
    ba_path = 20
    bei_path = 21
    position = 22
    form = 23
    level = 24
    length = 25
    distance = 26
    gap = 27
    """The kinds of the words between the candidate and the predicate, if they are few."""
    pauses_between = 28
    verbs_between = 29
    subjects_between = 30
    linkers_between = 31
    pauses_inside = 32
    verbs_inside = 33
    head_wsc = 34
    first_wsc = 35
    last_wsc = 36


CANDIDATE_FIELDS = tuple(field.name for field in Field)
_BA, _BEI = symbol_set("BA"), symbol_set("SB LB")
_LINKERS = symbol_set("DEC DEG")
_SUBJECTS = symbol_set("nsubj nsubjpass")
_NOMINAL = (Kind.NOUN.value, Kind.NAME.value, Kind.PRONOUN.value)
_PAUSE, _VERB, _SUBJECT, _LINKER = range(4)
_LONGEST_GAP = 5
_FRAME_LEVELS = 3


class WordTable(NamedTuple):
    """A row for each known lemma, and zeros for any other."""

    lemmas: Index
    rows: np.ndarray

    @classmethod
    def of(cls, arrays: Arrays) -> "WordTable":
        return cls(Index.of(arrays), arrays["rows"])

    def look_up(self, columns: np.ndarray, tokens: np.ndarray) -> np.ndarray:
        return np.asarray(self.rows[self.lemmas.find_all(columns[tokens, Column.lemma])])


class _Context(NamedTuple):
    columns: np.ndarray
    tree: Tree
    counts: np.ndarray
    """(tokens + 1, 4): the pauses, verbs, subjects and 的 before each token."""


def candidate_instances(columns: np.ndarray, tree: Tree, predicates: np.ndarray, candidates: Candidates) -> Instances:
    """A sequence of one for each candidate. The classes are left for `add_classes`."""
    fields = np.empty((len(candidates.rows), len(Field)), np.int64)
    context = _Context(columns, tree, np.zeros((len(columns) + 1, 4), np.int32))
    _describe_all(context, predicates, candidates, fields)
    return Instances(columns, fields, np.arange(len(fields) + 1))


def add_classes(columns: np.ndarray, fields: np.ndarray, verbs: WordTable, words: WordTable) -> None:
    """A verb class from frame files comes before one derived from the training data."""
    listed = columns[fields[:, Field.predicate], Column.verb_class]
    fields[:, Field.verb_class] = np.where(listed, listed, verbs.look_up(columns, fields[:, Field.predicate]))
    tokens = fields[:, [Field.content, Field.first, Field.last]]
    fields[:, Field.head_wsc :] = words.look_up(columns, tokens).diagonal(axis1=1, axis2=2)


@compiled
def _describe_all(context: _Context, predicates: np.ndarray, candidates: Candidates, fields: np.ndarray) -> None:
    columns, _, counts = context
    for token in range(len(columns)):
        row, before, after = columns[token], counts[token], counts[token + 1]
        after[_PAUSE] = before[_PAUSE] + (row[Column.word] in PAUSES)
        after[_VERB] = before[_VERB] + (row[Column.kind] == Kind.VERB)
        after[_SUBJECT] = before[_SUBJECT] + (row[Column.relation] in _SUBJECTS)
        after[_LINKER] = before[_LINKER] + (row[Column.tag] in _LINKERS)
    for index in range(len(predicates)):
        first, last = candidates.offsets[index], candidates.offsets[index + 1]
        if first < last:
            _describe_frame(context, predicates[index], candidates.rows[first:last], fields[first:last])


@helper
def _describe_frame(context: _Context, predicate: int, candidates: np.ndarray, fields: np.ndarray) -> None:
    columns, tree, _ = context
    root, parent, above = root_of(tree, predicate), tree.parents[predicate], predicate
    while above >= 0 and tree.heads[above] == predicate:
        above = tree.parents[above]
    governor = tree.heads[above] if above >= 0 else -1
    start, end, subcat = tree.starts[root], tree.ends[root], expansion(tree, parent)
    ba = bei = -1
    for token in range(predicate - 1, start - 1, -1):
        if columns[token, Column.word] in PAUSES:
            break
        ba = token if ba < 0 and columns[token, Column.tag] in _BA else ba
        bei = token if bei < 0 and columns[token, Column.tag] in _BEI else bei
    for index in range(len(candidates)):
        row, node = fields[index], ZERO + candidates[index, Candidate.node]
        row[Field.predicate], row[Field.governor], row[Field.subcat] = predicate, governor, subcat
        row[Field.predicate_tag], row[Field.predicate_parent] = tree.tags[predicate], tree.tags[parent]
        _describe_span(context, candidates[index], row)
        row[Field.previous] = predicate - 1 if predicate > start else -1
        row[Field.next] = predicate + 1 if predicate + 1 < end else -1
        row[Field.before] = row[Field.first] - 1 if row[Field.first] > start else -1
        row[Field.after] = row[Field.last] + 1 if row[Field.last] + 1 < end else -1
        row[Field.ba_path] = _marker_path(tree, node, ba)
        row[Field.bei_path] = _marker_path(tree, node, bei)
        _relate(context, node, row)
        row[Field.frame] = _noun_frame(context, predicate, row[Field.head])


@helper
def _marker_path(tree: Tree, node: int, marker: int) -> int:
    return NOTHING if marker < 0 else combine(path_between(tree, node, marker)[0], tree.heads[node] > marker)


@helper
def _describe_span(context: _Context, candidate: np.ndarray, row: np.ndarray) -> None:
    columns, tree, counts = context
    start, end, node = candidate[Candidate.start], candidate[Candidate.end], candidate[Candidate.node]
    head = tree.heads[node]
    content = columns[head, Column.content]
    row[Field.head], row[Field.content] = head, content if start <= content < end else head
    row[Field.first], row[Field.last], row[Field.length] = start, end - 1, bucket(end - start)
    row[Field.phrase], row[Field.parent] = tree.tags[node], tree.tags[tree.parents[node]]
    row[Field.form], row[Field.level] = candidate[Candidate.form], min(candidate[Candidate.level], 3)
    row[Field.pauses_inside] = min(counts[end, _PAUSE] - counts[start, _PAUSE], 2)
    row[Field.verbs_inside] = min(counts[end, _VERB] - counts[start, _VERB], 2)


@helper
def _relate(context: _Context, node: int, row: np.ndarray) -> None:
    columns, tree, counts = context
    predicate = row[Field.predicate]
    follows = row[Field.first] > predicate
    start, end = (predicate + 1, row[Field.first]) if follows else (row[Field.last] + 1, predicate)
    row[Field.position], row[Field.distance] = follows, 2 * bucket(end - start) + follows
    for count in range(4):
        row[Field.pauses_between + count] = min(counts[end, count] - counts[start, count], 2)
    gap = EMPTY + follows
    for token in range(start, end if end - start <= _LONGEST_GAP else start):
        kind = columns[token, Column.kind]
        if token == start or kind != columns[token - 1, Column.kind]:
            gap = combine(gap, kind or columns[token, Column.tag])
    row[Field.gap] = gap if end - start <= _LONGEST_GAP else follows
    # The path leaves out the predicate's own tag, which is a field of its own.
    path, junction = path_between(tree, tree.parents[predicate], node)
    row[Field.path], row[Field.junction] = combine(path, follows), tree.heads[junction]
    row[Field.junction_tag] = tree.tags[junction]


@helper
def _noun_frame(context: _Context, predicate: int, head: int) -> int:
    columns, tree, _ = context
    left = right = between = 0
    node, is_noun = predicate, False
    for _ in range(_FRAME_LEVELS):
        parent = tree.parents[node]
        if parent < 0:
            break
        for sister in tree.children[tree.offsets[parent] : tree.offsets[parent + 1]]:
            word = tree.heads[sister]
            if sister != node and columns[word, Column.kind] in _NOMINAL and tree.tags[sister] not in PREPOSITIONAL:
                left, right, is_noun = left + (word < predicate), right + (word > predicate), is_noun or word == head
                between += min(head, predicate) < word < max(head, predicate)
        if left:
            break
        node = parent
    return int(min(left, 3) + 4 * min(right, 3) + 16 * min(between, 3) + 64 * is_noun + 128 * (head > predicate))
