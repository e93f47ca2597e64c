"""What the role models need to know of Chinese. Tags are the Chinese Treebank's, relations as in spaCy's models."""

import numpy as np

from srl_spark.linear.jit import compiled
from srl_spark.linear.symbols import EMPTY, combine, symbol_set
from srl_spark.syntax.dependencies import Dependencies
from srl_spark.text.batch import Column, Kind

KINDS = {
    tag: kind
    for kind, tags in {
        Kind.VERB: "VV VA VC VE",
        Kind.NOUN: "NN NT",
        Kind.ADJECTIVE: "JJ",
        Kind.NAME: "NR",
        Kind.PRONOUN: "PN",
        Kind.ADVERB: "AD CS",
        Kind.ADPOSITION: "P LC",
        Kind.NUMBER: "CD OD M",
        Kind.PUNCTUATION: "PU",
    }.items()
    for tag in tags.split()
}
_SUBJECTS = symbol_set("nsubj nsubjpass")
_COMPLEMENTS = symbol_set("dobj ccomp nmod:range cop")
_VOICES = symbol_set("aux:ba auxpass")
_MARKERS = symbol_set("case mark mark:clf advmod:rcomp")


@compiled
def enrich(columns: np.ndarray, tree: Dependencies) -> None:
    """`marker` is the preposition before a word, and `auxiliary` the localiser, 的 or measure word after it."""
    for token in range(len(columns)):
        row = columns[token]
        row[Column.normal], row[Column.content] = row[Column.lemma], token
        row[Column.subject], row[Column.subcategorisation] = -1, EMPTY
        for dependent in tree.dependents[tree.offsets[token] : tree.offsets[token + 1]]:
            relation, word = columns[dependent, Column.relation], columns[dependent, Column.word]
            if relation in _SUBJECTS:
                row[Column.subject] = dependent
            if relation in _SUBJECTS or relation in _COMPLEMENTS:
                row[Column.subcategorisation] = combine(row[Column.subcategorisation], relation)
            elif relation in _VOICES:
                row[Column.voice] = relation
            elif relation in _MARKERS and dependent > token:
                row[Column.auxiliary] = word
            elif relation in _MARKERS and not row[Column.marker]:
                row[Column.marker] = word
