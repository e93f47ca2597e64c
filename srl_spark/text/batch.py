"""A batch of sentences: one row of integer columns a token, which the stages fill in turn."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from srl_spark.linear.jit import ZERO, compiled
from srl_spark.linear.symbols import EMPTY, bucket, combine
from srl_spark.linear.templates import Instances
from srl_spark.text.characters import Alphabet, Script, Text
from srl_spark.text.tokens import Tokens

SIMILAR_WORDS = 10
CATEGORIES = 7


class Column(IntEnum):
    """What templates can name. Strings are held as their symbols."""

    word = 0
    """In lower case, as are the affixes."""
    shape = 1
    size = 2
    prefix1 = 3
    prefix3 = 4
    suffix1 = 5
    suffix2 = 6
    suffix3 = 7
    suffix4 = 8
    cluster = 9
    fine_cluster = 10
    tag = 11
    kind = 12
    supertag = 13
    """The tagger's guess at the relation and at the side of the head."""
    lemma = 14
    relation = 15
    entity = 16
    normal = 17
    """The lemma, or the category of a name or a pronoun."""
    content = 18
    """The token that carries the meaning of the phrase that this one heads."""
    chunk_start = 19
    chunk = 20
    voice = 21
    auxiliary = 22
    subcategorisation = 23
    marker = 24
    """The word that introduces the phrase that this token heads."""
    subject = 25
    """The token of this word's own subject, or -1."""
    roleset = 26
    signature = 27
    """The roleset's numbered roles with their function tags."""
    verb_class = 28
    excerpt = 29
    """1 in a training sentence that labels only some predicates, so that its habits get weights of their own."""
    listed_tag = 30
    """The word's tag in the model's dictionary, if it has one."""
    lexeme = 31
    """The key of the two bags that follow: `similar*` and `category*`."""


SIMILAR = len(Column)
CATEGORY = SIMILAR + SIMILAR_WORDS
COLUMNS = (
    *(column.name for column in Column),
    *(f"similar{rank}" for rank in range(SIMILAR_WORDS)),
    *(f"category{rank}" for rank in range(CATEGORIES)),
)
TOKEN_FIELDS = ("token",)


class Kind(IntEnum):
    """Coarse parts of speech, which each language maps its tags to."""

    OTHER = 0
    VERB = 1
    NOUN = 2
    ADJECTIVE = 3
    NAME = 4
    PRONOUN = 5
    ADVERB = 6
    ADPOSITION = 7
    NUMBER = 8
    PUNCTUATION = 9


class Batch(NamedTuple):
    text: Text
    starts: np.ndarray
    ends: np.ndarray
    sentences: np.ndarray
    """(sentences + 1) token offsets, from 0."""
    columns: np.ndarray

    def token_instances(self) -> Instances:
        return Instances(self.columns, np.arange(len(self.columns)).reshape(-1, 1), self.sentences)


def make_batch(text: Text, tokens: Tokens, alphabet: Alphabet, first: int, last: int) -> Batch:
    """Sentences `first:last`, with the columns that spelling alone decides."""
    start, end = tokens.sentences[first], tokens.sentences[last]
    columns = np.zeros((end - start, len(COLUMNS)), np.int64)
    batch = Batch(
        text, tokens.starts[start:end], tokens.ends[start:end], tokens.sentences[first : last + 1] - start, columns
    )
    _describe_spelling(batch, alphabet.lower)
    return batch


@compiled
def _describe_spelling(batch: Batch, lower: np.ndarray) -> None:
    characters, scripts = batch.text.characters, batch.text.scripts
    for token in range(len(batch.starts)):
        row, start, end = batch.columns[token], batch.starts[token], batch.ends[token]
        word, shape, previous, repeats = EMPTY, EMPTY, -1, 0
        for position in range(start, end):
            word = combine(word, lower[characters[position]])
            if position == start:
                row[Column.prefix1] = word
            if position < start + 3:
                row[Column.prefix3] = word
            script = ZERO + scripts[position]
            form = characters[position] if script == Script.PUNCTUATION else script
            repeats = repeats + 1 if form == previous else 0
            if repeats < (4 if script == Script.DIGIT else 2):
                shape = combine(shape, form)
            previous = form
        row[Column.word], row[Column.shape], row[Column.size] = word, shape, bucket(end - start)
        suffix = EMPTY
        for length in range(1, 5):
            if end - length >= start:
                suffix = combine(suffix, lower[characters[end - length]])
            row[Column.suffix1 + length - 1] = suffix
