"""What the role models need to know of English: chunks, normalised heads and verb phrases (Aziz et al., 3.3).

Relations have ClearNLP's names, as in spaCy's English models.
"""

import numpy as np

from srl_spark.linear.jit import compiled, helper
from srl_spark.linear.symbols import EMPTY, combine, symbol, symbol_set
from srl_spark.syntax.dependencies import Dependencies
from srl_spark.text.batch import Column, Kind

KINDS = {
    tag: kind
    for kind, tags in {
        Kind.VERB: "VB VBD VBG VBN VBP VBZ",
        Kind.NOUN: "NN NNS",
        Kind.ADJECTIVE: "JJ JJR JJS",
        Kind.NAME: "NNP NNPS",
        Kind.PRONOUN: "PRP PRP$ WP WP$ WDT EX",
        Kind.ADVERB: "RB RBR RBS WRB RP",
        Kind.ADPOSITION: "IN TO",
        Kind.NUMBER: "CD",
        Kind.PUNCTUATION: ", . : `` '' -LRB- -RRB- HYPH NFP",
    }.items()
    for tag in tags.split()
}
ENTITY_NOUNS = {
    "PERSON": "person",
    "ORGANIZATION": "organization",
    "LOCATION": "location",
    "DATE": "time",
    "MONEY": "money",
    "PERCENT": "percentage",
}
"""The paper's six entity types, and the noun that stands in for each."""

_ENTITY_LABELS = tuple(symbol(prefix + entity) for entity in ENTITY_NOUNS for prefix in ("B-", "I-"))
_ENTITY_NOUNS = tuple(map(symbol, ENTITY_NOUNS.values()))
_PERSON, _GROUP, _PARTICIPLE, _TO, _CONJUNCT = symbol_set("person group VBN TO conj")
_ONE_PERSON = symbol_set("i me you he him she her myself yourself himself herself someone somebody anyone anybody")
_MANY_PEOPLE = symbol_set("we us they them ourselves themselves everyone everybody")
_PASSIVE_VERBS = symbol_set("be get")
_SUBJECTS = symbol_set("nsubj nsubjpass csubj csubjpass expl")
_COMPLEMENTS = symbol_set("dobj dative attr acomp oprd ccomp xcomp prt agent")
_OBJECTS_OF_PREPOSITION = symbol_set("pobj pcomp")
_AUXILIARIES = symbol_set("aux auxpass")
_MARK, _QUESTION_ADVERB = symbol_set("mark WRB")
_IN_NOUN_CHUNK = symbol_set("det predet poss amod compound nummod nmod quantmod advmod")
_IN_VERB_CHUNK = symbol_set("aux auxpass neg advmod")
ACTIVE, PASSIVE, BARE_PARTICIPLE = range(1, 4)


@compiled
def enrich(columns: np.ndarray, tree: Dependencies) -> None:
    for token in range(len(columns)):
        _normalise(columns[token])
        _describe_dependents(columns, tree, token)
        if columns[token, Column.kind] == Kind.VERB:
            columns[token, Column.voice] = _voice(columns, tree, token)
    head = len(columns) - 1
    while head >= 0:
        start = _chunk_start(columns, tree, head)
        kind = columns[head, Column.kind]
        nominal = kind in (Kind.NAME.value, Kind.PRONOUN.value, Kind.NUMBER.value)
        for token in range(start, head + 1):
            columns[token, Column.chunk_start] = start
            columns[token, Column.chunk] = Kind.NOUN.value if nominal else kind
        head = start - 1


@helper
def _normalise(row: np.ndarray) -> None:
    normal = row[Column.lemma]
    if row[Column.kind] != Kind.VERB:
        for index in range(len(_ENTITY_LABELS)):
            if row[Column.entity] == _ENTITY_LABELS[index]:
                normal = row[Column.entity] = _ENTITY_NOUNS[index // 2]
    if row[Column.word] in _ONE_PERSON:
        normal = _PERSON
    elif row[Column.word] in _MANY_PEOPLE and row[Column.kind] != Kind.NAME:
        normal = _GROUP
    is_noun = normal != row[Column.lemma] or row[Column.kind] == Kind.NAME
    row[Column.normal], row[Column.lexeme] = normal, combine(normal, Kind.NOUN.value if is_noun else row[Column.kind])


@helper
def _describe_dependents(columns: np.ndarray, tree: Dependencies, token: int) -> None:
    row = columns[token]
    row[Column.content], row[Column.subject], row[Column.subcategorisation] = token, -1, EMPTY
    if row[Column.kind] == Kind.ADPOSITION:
        row[Column.marker] = row[Column.word]
    for dependent in tree.dependents[tree.offsets[token] : tree.offsets[token + 1]]:
        other = columns[dependent]
        relation = other[Column.relation]
        if relation in _SUBJECTS:
            row[Column.subject] = dependent
        if relation in _SUBJECTS or relation in _COMPLEMENTS:
            row[Column.subcategorisation] = combine(row[Column.subcategorisation], relation)
        elif relation in _OBJECTS_OF_PREPOSITION:
            row[Column.content], row[Column.marker] = dependent, row[Column.word]
        elif relation in _AUXILIARIES and not row[Column.auxiliary]:
            row[Column.auxiliary] = other[Column.lemma]
        introduces = relation == _MARK or other[Column.tag] == _TO or other[Column.tag] == _QUESTION_ADVERB
        if introduces and dependent < token and not row[Column.marker]:
            row[Column.marker] = other[Column.word]


@helper
def _voice(columns: np.ndarray, tree: Dependencies, verb: int) -> int:
    """Passive after "be" or "get". A participle with no auxiliary is like the verb that it is conjoined with."""
    if columns[verb, Column.tag] != _PARTICIPLE:
        return ACTIVE
    voice, head = BARE_PARTICIPLE, tree.heads[verb]
    if columns[verb, Column.relation] == _CONJUNCT and 0 <= head < verb and columns[head, Column.voice]:
        voice = columns[head, Column.voice]
    for dependent in tree.dependents[tree.offsets[verb] : tree.offsets[verb + 1]]:
        if columns[dependent, Column.relation] in _AUXILIARIES:
            voice = PASSIVE if columns[dependent, Column.lemma] in _PASSIVE_VERBS else ACTIVE
    return voice


@helper
def _chunk_start(columns: np.ndarray, tree: Dependencies, head: int) -> int:
    """A chunk is its right-most head with the determiners, modifiers or auxiliaries just before it."""
    start, is_verb = head, columns[head, Column.kind] == Kind.VERB
    for place in range(tree.offsets[head + 1] - 1, tree.offsets[head] - 1, -1):
        dependent = tree.dependents[place]
        relation = columns[dependent, Column.relation]
        inside = relation in _IN_VERB_CHUNK if is_verb else relation in _IN_NOUN_CHUNK
        if dependent < head:
            if not inside and (is_verb or columns[dependent, Column.kind] != Kind.PUNCTUATION):
                break
            if inside:
                start = tree.firsts[dependent]
    return start
