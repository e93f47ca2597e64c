"""Which tokens are predicates, and which roleset each has. Both are yes-or-no maximum-entropy classifiers."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from srl_spark.linear.index import Index, find
from srl_spark.linear.jit import compiled, helper
from srl_spark.linear.model import Arrays, LinearModel
from srl_spark.linear.templates import Instances
from srl_spark.syntax.analysis import Analysis
from srl_spark.syntax.dependencies import Dependencies
from srl_spark.text.batch import COLUMNS, Column, Kind

_CONTEXT = ("token", "head", "before", "after", "left", "right", "next_right", "object")
"""`left` and `right` are the nearest dependents, and `object` the content word of `right`."""
PREDICATE_FIELDS = (*_CONTEXT, "kinds")
ROLESET_FIELDS = (*_CONTEXT, "kinds", "particle", "sense", "number", "signature", "verb_class", "has_particle")
YES_NO = ("no", "yes")
_OWN = len(_CONTEXT)
_PARTICLE, _SENSE = ROLESET_FIELDS.index("particle"), ROLESET_FIELDS.index("sense")


class Inventory(NamedTuple):
    """The rolesets that each lemma can have."""

    lemmas: Index
    entries: np.ndarray
    """int32 (slots, 3): the range of the lemma's senses, and a bit for each `Kind` that the frame files give it."""
    senses: np.ndarray
    """int64 (senses, 3): roleset, the particle that it needs or 0, kind bits."""
    rolesets: np.ndarray
    """int64 (rolesets, 3): symbols of the sense number, the roles and the verb class. Roleset 0 is none."""

    @classmethod
    def of(cls, arrays: Arrays) -> "Inventory":
        return cls(Index.of(arrays), arrays["rows"], arrays["senses"], arrays["rolesets"])


class Predicates(NamedTuple):
    """In text order."""

    tokens: np.ndarray
    scores: np.ndarray
    rolesets: np.ndarray
    roleset_scores: np.ndarray
    particles: np.ndarray
    """The token of a phrasal verb's particle, or -1."""

    def where(self, chosen: np.ndarray) -> "Predicates":
        return Predicates(*(array[chosen] for array in self))


def undecided(tokens: np.ndarray) -> Predicates:
    """Tokens that are sure to be predicates, and have no rolesets yet."""
    size = len(tokens)
    return Predicates(
        tokens, np.ones(size, np.float32), np.zeros(size, np.int64), np.zeros(size, np.float32), np.full(size, -1)
    )


class PredicateFinder:
    def __init__(self, parts: Mapping[str, Arrays]) -> None:
        self.inventory = Inventory.of(parts["inventory"])
        self.bare = parts["inventory"]["bare"]
        """By roleset: whether it never has arguments, which is how PropBank treats auxiliaries."""
        self._detector = LinearModel(parts["predicates"], PREDICATE_FIELDS, COLUMNS)
        self._chooser = LinearModel(parts["rolesets"], ROLESET_FIELDS, COLUMNS) if "rolesets" in parts else None

    def find(self, analysis: Analysis, given: np.ndarray | None = None) -> Predicates:
        if given is None:
            instances = predicate_instances(self.inventory, analysis)
            scores = self._detector.probabilities(instances)[:, 1]
            predicates = undecided(instances.fields[scores > 0.5, 0])._replace(scores=scores[scores > 0.5])
        else:
            predicates = undecided(given)
        if self._chooser:
            senses = roleset_instances(self.inventory, analysis, predicates.tokens)
            choose_rolesets(self.inventory, analysis, senses, self._chooser.probabilities(senses)[:, 1], predicates)
        return predicates


def _singletons(analysis: Analysis, fields: np.ndarray) -> Instances:
    return Instances(analysis.batch.columns, fields, np.arange(len(fields) + 1))


def predicate_instances(inventory: Inventory, analysis: Analysis) -> Instances:
    """One for each verb, and for each other word that the inventory knows."""
    columns = analysis.batch.columns
    fields = np.empty((len(columns), len(PREDICATE_FIELDS)), np.int64)
    return _singletons(analysis, fields[: _describe_candidates(inventory, columns, analysis.tree, fields)])


def roleset_instances(inventory: Inventory, analysis: Analysis, tokens: np.ndarray) -> Instances:
    """One for each roleset that each of `tokens` can have; a phrasal one only if its particle is there."""
    columns = analysis.batch.columns
    entries = inventory.entries[inventory.lemmas.find_all(columns[tokens, Column.lemma])]
    fields = np.empty((int((entries[:, 1] - entries[:, 0]).sum()), len(ROLESET_FIELDS)), np.int64)
    return _singletons(analysis, fields[: _describe_senses(inventory, columns, analysis.tree, tokens, entries, fields)])


def choose_rolesets(
    inventory: Inventory, analysis: Analysis, senses: Instances, scores: np.ndarray, predicates: Predicates
) -> None:
    """Give each predicate its best-scoring roleset, in `predicates` and in its columns."""
    _choose(inventory.rolesets, analysis.batch.columns, senses.fields, scores.copy(), predicates)


@helper
def _describe_context(columns: np.ndarray, tree: Dependencies, token: int, row: np.ndarray) -> None:
    head = root = tree.heads[token]
    top = token
    while root >= 0:
        top, root = root, tree.heads[root]
    row[0], row[1] = token, head
    row[2], row[3] = token - 1 if token > tree.firsts[top] else -1, token + 1 if token < tree.lasts[top] else -1
    start, end = tree.offsets[token], tree.offsets[token + 1]
    place = start
    while place < end and tree.dependents[place] < token:
        place += 1
    row[4] = tree.dependents[place - 1] if place > start else -1
    row[5] = tree.dependents[place] if place < end else -1
    row[6] = tree.dependents[place + 1] if place + 1 < end else -1
    row[7] = columns[row[5], Column.content] if place < end else -1


@compiled
def _describe_candidates(inventory: Inventory, columns: np.ndarray, tree: Dependencies, fields: np.ndarray) -> int:
    count = 0
    for token in range(len(columns)):
        slot = find(inventory.lemmas, columns[token, Column.lemma])
        if slot or columns[token, Column.kind] == Kind.VERB:
            _describe_context(columns, tree, token, fields[count])
            fields[count, _OWN] = inventory.entries[slot, 2]
            count += 1
    return count


@compiled
def _describe_senses(
    inventory: Inventory,
    columns: np.ndarray,
    tree: Dependencies,
    tokens: np.ndarray,
    entries: np.ndarray,
    fields: np.ndarray,
) -> int:
    count = 0
    for index in range(len(tokens)):
        token = tokens[index]
        for sense in range(entries[index, 0], entries[index, 1]):
            roleset, word = inventory.senses[sense, 0], inventory.senses[sense, 1]
            particle = -1
            for dependent in tree.dependents[tree.offsets[token] : tree.offsets[token + 1]]:
                if word and particle < 0 and dependent > token and columns[dependent, Column.word] == word:
                    particle = dependent
            if word and particle < 0:
                continue
            row = fields[count]
            _describe_context(columns, tree, token, row)
            row[_OWN], row[_PARTICLE], row[_SENSE] = inventory.senses[sense, 2], particle, roleset
            for fact in range(3):
                row[_SENSE + 1 + fact] = inventory.rolesets[roleset, fact]
            row[_SENSE + 4] = particle >= 0
            count += 1
    return count


@compiled
def _choose(
    rolesets: np.ndarray,
    columns: np.ndarray,
    fields: np.ndarray,
    scores: np.ndarray,
    predicates: Predicates,
) -> None:
    row = 0
    for index in range(len(predicates.tokens)):
        token, best, total = predicates.tokens[index], row, 1e-20
        while row < len(fields) and fields[row, 0] == token:
            best = row if scores[row] > scores[best] else best
            total, row = total + scores[row], row + 1
        if best == row:
            continue
        roleset, particle = fields[best, _SENSE], fields[best, _PARTICLE]
        predicates.rolesets[index], predicates.roleset_scores[index] = roleset, scores[best] / total
        # A preposition with an object stays in its argument.
        predicates.particles[index] = (
            particle if particle >= 0 and columns[particle, Column.content] == particle else -1
        )
        columns[token, Column.roleset] = roleset
        columns[token, Column.signature], columns[token, Column.verb_class] = rolesets[roleset, 1], rolesets[roleset, 2]
