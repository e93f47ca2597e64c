"""The sequence that the chunk CRF labels for one predicate, and each unit's fields (Aziz et al., 3.3).

With `chunks`, the units are the paper's: base phrases, without punctuation. With `phrases`, the chunks that hang
together off the *spine* (the predicate and its ancestors) are one unit, so that a long argument costs one step and
its features describe all of it. Either way, verb chunks on the spine and the predicate's own chunk come apart.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from srl_spark.linear.jit import compiled, helper
from srl_spark.linear.symbols import EMPTY, bucket, combine, symbol_set
from srl_spark.linear.templates import Instances
from srl_spark.roles.predicates import Predicates
from srl_spark.syntax.analysis import Analysis
from srl_spark.syntax.dependencies import Dependencies
from srl_spark.text.batch import Column, Kind
from srl_spark.text.tokens import MAX_SENTENCE


class Field(IntEnum):
    """Up to `object` they are tokens."""

    head = 0
    content = 1
    first = 2
    last = 3
    before = 4
    after = 5
    junction = 6
    """Where the unit's branch leaves the spine."""
    predicate = 7
    governor = 8
    """The predicate's head."""
    object = 9
    """The content word of the predicate's first dependent on the right."""
    side = 10
    distance = 11
    length = 12
    word_span = 13
    tag_span = 14
    preposition_before = 15
    preposition_after = 16
    path = 17
    """The relations from the predicate up to the junction, and down to the unit's head."""
    tag_path = 18
    level = 19
    """How far up the spine the junction is."""
    subjects_passed = 20
    """The words on the spine below the junction that have a subject of their own."""
    branch = 21
    """0 on the spine, 1 for the head of a branch, more for a piece further down."""
    rank = 22
    """How many branches lie between this one and the junction."""


UNIT_FIELDS = tuple(field.name for field in Field)
_LOOSE = symbol_set("prep advcl npadvmod advmod")
"""The dependents whose attachment a parser often gets wrong."""
_CONJUNCT, _LIGHT_VERB = symbol_set("conj LV")
_SEPARATORS = symbol_set(", . ; : ! ? -")
_SPAN = 5


class Layout(NamedTuple):
    phrases: int
    levels: int
    """With `phrases`, what hangs higher up the spine than this is left out."""
    depth: int
    """How far down the right edge of a branch its loose dependents are split off."""


class Spine(NamedTuple):
    """Scratch for one predicate. `levels` and `opens` count tokens from the start of the batch, the others levels."""

    levels: np.ndarray
    opens: np.ndarray
    paths: np.ndarray
    tag_paths: np.ndarray
    subjects: np.ndarray


def unit_instances(analysis: Analysis, predicates: Predicates, layout: Layout) -> Instances:
    """One sequence a predicate."""
    columns, sentences = analysis.batch.columns, analysis.batch.sentences
    after = sentences.searchsorted(predicates.tokens, "right")
    fields = np.empty((int((sentences[after] - sentences[after - 1]).sum()), len(Field)), np.int64)
    offsets = np.zeros(len(predicates.tokens) + 1, np.int64)
    spine = Spine(np.full(len(columns), -1), np.empty(len(columns) + 1, bool), *np.empty((3, MAX_SENTENCE), np.int64))
    _describe_all(columns, analysis.tree, predicates, layout, spine, fields, offsets)
    return Instances(columns, fields[: offsets[-1]], offsets)


@compiled
def _describe_all(
    columns: np.ndarray,
    tree: Dependencies,
    predicates: Predicates,
    layout: Layout,
    spine: Spine,
    fields: np.ndarray,
    offsets: np.ndarray,
) -> None:
    for index in range(len(predicates.tokens)):
        predicate, particle = predicates.tokens[index], predicates.particles[index]
        top = _climb(columns, tree, predicate, layout.levels if layout.phrases else MAX_SENTENCE, spine)
        start, end = tree.firsts[top], tree.lasts[top] + 1
        if layout.phrases:
            _open_phrases(columns, tree, predicate, top, layout.depth, spine)
        else:
            for token in range(start, end):
                chunk = columns[token, Column.chunk_start]
                own = chunk == columns[predicate, Column.chunk_start]
                spine.opens[token] = chunk == token or own or columns[token, Column.chunk] == Kind.VERB
        spine.opens[predicate] = spine.opens[predicate + 1] = spine.opens[end] = True
        if particle >= 0:
            spine.opens[particle] = spine.opens[particle + 1] = True

        count, own_unit, first = offsets[index], 0, start
        for token in range(start, end):
            if spine.opens[token + 1]:
                if columns[token, Column.kind] != Kind.PUNCTUATION or token > first or token in (predicate, particle):
                    own_unit = count if token == predicate else own_unit
                    _describe_unit(columns, tree, spine, first, token, fields[count])
                    fields[count, Field.before] = first - 1 if first > start else -1
                    fields[count, Field.after] = token + 1 if token + 1 < end else -1
                    count += 1
                first = token + 1
        _relate_units(columns, tree, fields[offsets[index] : count], own_unit - offsets[index])
        offsets[index + 1] = count
        for token in range(start, end):
            spine.levels[token] = -1


@helper
def _climb(columns: np.ndarray, tree: Dependencies, predicate: int, levels: int, spine: Spine) -> int:
    """Describe the spine, and return its top. A run of conjuncts counts as one step."""
    token, level, steps = predicate, 0, 0
    spine.levels[token], spine.paths[0], spine.tag_paths[0], spine.subjects[0] = 0, EMPTY, EMPTY, 0
    relation = 0
    while tree.heads[token] >= 0 and steps < levels:
        repeated = relation == columns[token, Column.relation] == _CONJUNCT
        relation, head = columns[token, Column.relation], tree.heads[token]
        spine.paths[level + 1] = spine.paths[level] if repeated else combine(spine.paths[level], relation)
        spine.tag_paths[level + 1] = combine(spine.tag_paths[level], columns[head, Column.kind])
        spine.subjects[level + 1] = spine.subjects[level] + (columns[token, Column.subject] >= 0)
        token, level, steps = head, level + 1, steps + (relation != _CONJUNCT)
        spine.levels[token] = level
    return token


@helper
def _open_phrases(columns: np.ndarray, tree: Dependencies, predicate: int, top: int, depth: int, spine: Spine) -> None:
    opens = spine.opens
    for token in range(tree.firsts[top], tree.lasts[top] + 1):
        opens[token] = False
    node = predicate
    while node >= 0 and spine.levels[node] >= 0:
        chunk = columns[node, Column.chunk_start]
        whole = columns[node, Column.chunk] != Kind.VERB and chunk != columns[predicate, Column.chunk_start]
        opens[max(chunk, tree.firsts[node]) if whole else node] = opens[node + 1] = True
        for branch in tree.dependents[tree.offsets[node] : tree.offsets[node + 1]]:
            if spine.levels[branch] < 0 and not (whole and chunk <= branch < node):
                last = tree.lasts[branch]
                opens[tree.firsts[branch]] = opens[last + 1] = True
                opens[last] |= columns[last, Column.word] in _SEPARATORS
                if node == predicate and branch > predicate:
                    _open_right_edge(columns, tree, branch, depth, opens)
                    if columns[node, Column.signature] == _LIGHT_VERB and columns[branch, Column.kind] == Kind.NOUN:
                        opens[branch] = opens[branch + 1] = True  # its argument is the bare noun
        node = tree.heads[node]


@helper
def _open_right_edge(columns: np.ndarray, tree: Dependencies, node: int, depth: int, opens: np.ndarray) -> None:
    for _ in range(depth):
        node = columns[node, Column.content]
        if tree.lasts[node] == node or (columns[node, Column.kind] == Kind.VERB and columns[node, Column.subject] >= 0):
            break
        last = tree.dependents[tree.offsets[node + 1] - 1]
        if columns[last, Column.relation] in _LOOSE:
            opens[tree.firsts[last]] = True
        node = last


@helper
def _describe_unit(
    columns: np.ndarray, tree: Dependencies, spine: Spine, first: int, last: int, row: np.ndarray
) -> None:
    head = last
    while first <= tree.heads[head] <= last:
        head = tree.heads[head]
    content = head
    while content < columns[content, Column.content] <= last:
        content = columns[content, Column.content]
    row[Field.head], row[Field.content], row[Field.first], row[Field.last] = head, content, first, last
    row[Field.length] = bucket(last - first + 1)
    words = tags = EMPTY
    for token in range(first, min(last + 1, first + _SPAN)):
        words, tags = combine(words, columns[token, Column.word]), combine(tags, columns[token, Column.tag])
    row[Field.word_span], row[Field.tag_span] = words, tags

    junction, branch, path, tag_path, steps = head, head, EMPTY, EMPTY, 0
    while spine.levels[junction] < 0:
        path = combine(path, columns[junction, Column.relation])
        tag_path = combine(tag_path, columns[junction, Column.kind])
        junction, branch, steps = tree.heads[junction], junction, steps + 1
    level = spine.levels[junction]
    row[Field.junction], row[Field.level], row[Field.branch] = junction, bucket(level), bucket(steps)
    row[Field.path], row[Field.tag_path] = combine(spine.paths[level], path), combine(spine.tag_paths[level], tag_path)
    row[Field.subjects_passed] = min(spine.subjects[level], 2)
    rank = 0
    for sibling in tree.dependents[tree.offsets[junction] : tree.offsets[junction + 1]]:
        between = min(branch, junction) < sibling < max(branch, junction)
        rank += between and columns[sibling, Column.kind] != Kind.PUNCTUATION
    row[Field.rank] = min(rank, 3)


@helper
def _relate_units(columns: np.ndarray, tree: Dependencies, units: np.ndarray, own_unit: int) -> None:
    predicate, first_object = units[own_unit, Field.head], -1
    for dependent in tree.dependents[tree.offsets[predicate] : tree.offsets[predicate + 1]]:
        if dependent > predicate and first_object < 0:
            first_object = columns[dependent, Column.content]
    for unit in range(len(units)):
        row, side = units[unit], (unit > own_unit) - (unit < own_unit)
        row[Field.predicate], row[Field.governor], row[Field.object] = predicate, tree.heads[predicate], first_object
        row[Field.side], row[Field.distance] = side, side * bucket(abs(unit - own_unit))
        for place in range(2):
            neighbour = row[Field.before + place]
            beside_verb = neighbour >= 0 and columns[row[Field.head], Column.kind] == Kind.VERB
            is_preposition = beside_verb and columns[neighbour, Column.kind] == Kind.ADPOSITION
            row[Field.preposition_before + place] = columns[neighbour, Column.word] if is_preposition else 0
