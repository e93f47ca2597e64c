"""Gold sentences laid out as the text that a labeler is given, and its output set against them."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from srl_spark.corpora.columns import blame, characters_to_frame
from srl_spark.corpora.sentence import Extent, Frame, Sentence, Span, words_to_extents
from srl_spark.evaluation.counts import Counts
from srl_spark.evaluation.scorer import Match, Propositions, join_pieces, match_sentence

Srl = dict[str, Any]
_CLOSED = re.compile(r"""[.?!…。？！]['"’”」』)）\]]*$""")


class Passage(NamedTuple):
    """One row of input."""

    text: str
    sentences: list[Sentence]
    words: list[list[Extent]]
    """For each sentence, its words' characters in `text`."""


def _passage(sentences: list[Sentence], text: str) -> Passage:
    with blame(f"Sentence {sentences[0].id}"):
        extents = iter(words_to_extents((word for sentence in sentences for word in sentence.words), text))
    return Passage(text, sentences, [[next(extents) for _ in sentence.words] for sentence in sentences])


def token_passages(gold: Iterable[Sentence]) -> list[Passage]:
    return [_passage([sentence], " ".join(sentence.words)) for sentence in gold]


def sentence_passages(gold: Iterable[Sentence]) -> list[Passage]:
    return [_passage([sentence], sentence.text or "") for sentence in gold]


def document_passages(gold: Iterable[Sentence], space: str, unclosed: str) -> list[Passage]:
    """`space` follows a sentence that ends in . ? or !, and `unclosed` any other, such as a heading or a signature."""
    passages = []
    for _, group in groupby(gold, key=lambda sentence: sentence.document):
        sentences = list(group)
        texts = [sentence.text or "" for sentence in sentences]
        joined = "".join(text + (space if _CLOSED.search(text) else unclosed) for text in texts)
        passages.append(_passage(sentences, joined.rstrip()))
    return passages


def _extent(piece: Srl) -> Extent:
    return piece["start"], piece["end"]


def _spans(frame: Srl) -> list[Span]:
    return [Span(argument["role"], *_extent(argument)) for argument in frame["arguments"]]


def match_passage(passage: Passage, srl: Srl) -> list[list[Match]]:
    """Each gold sentence's matches. A predicted frame belongs to the gold sentence in which its predicate starts."""
    later_starts = [words[0][0] for words in passage.words[1:]]
    predicted: list[Propositions] = [{} for _ in passage.sentences]
    for frame in srl["frames"] or []:
        extent, scores = _extent(frame["predicate"]), [argument["score"] for argument in frame["arguments"]]
        own = predicted[bisect_right(later_starts, extent[0])]
        own[extent] = join_pieces(extent, frame["roleset"], _spans(frame), scores)
    parts = zip(passage.sentences, passage.words, predicted, strict=True)
    return [match_sentence(sentence, words, found, spurious=True) for sentence, words, found in parts]


def srl_to_frames(passage: Passage, srl: Srl) -> list[Frame]:
    """The frames of a passage of one sentence, whose tokens the labeler was given."""
    (words,) = passage.words
    return [
        characters_to_frame(words, _extent(frame["predicate"]), frame["roleset"], _spans(frame))
        for frame in srl["frames"] or []
    ]


def count_tokens(passages: Sequence[Passage], labels: Sequence[Srl]) -> Counts:
    gold = {(row, word) for row, passage in enumerate(passages) for words in passage.words for word in words}
    return Counts.of(gold, {(row, _extent(token)) for row, srl in enumerate(labels) for token in srl["tokens"] or []})


def count_boundaries(passages: Sequence[Passage], labels: Sequence[Srl]) -> Counts:
    """The ends of sentences, without each row's last, which is given."""
    gold = {(row, words[-1][1]) for row, passage in enumerate(passages) for words in passage.words[:-1]}
    found = {(row, sentence["end"]) for row, srl in enumerate(labels) for sentence in (srl["sentences"] or [])[:-1]}
    return Counts.of(gold, found)
