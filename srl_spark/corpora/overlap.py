"""Keeps scored sentences apart from training sentences that quote them."""

from collections.abc import Iterable, Iterator

from srl_spark.corpora.sentence import Sentence

SHARED_RUN = 7


def _runs(sentence: Sentence) -> Iterator[tuple[str, ...]]:
    words = [word.lower() for word in sentence.words]
    return (tuple(words[start : start + SHARED_RUN]) for start in range(len(words) - SHARED_RUN + 1))


def without_overlap(sentences: Iterable[Sentence], others: Iterable[Sentence]) -> list[Sentence]:
    """The `sentences` that do not share seven words in a row with any of `others`."""
    taken = {run for other in others for run in _runs(other)}
    return [sentence for sentence in sentences if taken.isdisjoint(_runs(sentence))]
