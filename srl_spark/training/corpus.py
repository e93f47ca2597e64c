"""The sentences that a config trains and tunes on, with the syntax that they are to teach."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import chain, starmap
from pathlib import Path

import numpy as np

from srl_spark.corpora.dependencies import with_dependencies
from srl_spark.corpora.entities import common_entities
from srl_spark.corpora.fetch import locate
from srl_spark.corpora.overlap import without_overlap
from srl_spark.corpora.registry import read_source
from srl_spark.corpora.sentence import Sentence
from srl_spark.corpora.source import Source
from srl_spark.corpora.unlabelled import read_line_text, read_nltk_text, read_squad_text
from srl_spark.runner import Runner
from srl_spark.text.tokens import MAX_SENTENCE
from srl_spark.training.config import Config, TextSource
from srl_spark.training.fitting import DEV
from srl_spark.training.teacher import lessons


@dataclass
class Corpus:
    sentences: list[Sentence]
    """Training sentences, then dev sentences."""
    folds: np.ndarray
    """Each sentence's fold, or `DEV`."""
    vectors: dict[str, np.ndarray]
    """The teacher's, from training sentences alone."""

    @property
    def training(self) -> list[Sentence]:
        return self.sentences[: int((self.folds != DEV).sum())]

    @property
    def dev(self) -> list[Sentence]:
        return self.sentences[int((self.folds != DEV).sum()) :]

    def word_counts(self) -> Counter[str]:
        return Counter(word.lower() for sentence in self.training for word in sentence.words)


def read_sources(sources: Iterable[Source]) -> list[Sentence]:
    return list(chain.from_iterable(map(read_source, sources)))


def read_corpus(config: Config, normalise: Callable[[str], str], run: Runner) -> Corpus:
    """`normalise` brings text to the form that the teacher knows."""
    dev = read_sources(config.dev)
    scored = dev + read_sources(config.test)
    groups = [read_source(source) for source in config.train]
    groups = [
        without_overlap(group, scored) if source.format == "frame-examples" else group
        for source, group in zip(config.train, groups, strict=True)
    ]
    vectors: dict[str, np.ndarray] = {}

    def taught(inputs: list[list[str]] | list[str], keep_vectors: bool = True) -> list[Sentence]:
        finished = run(f"parsing with {config.teacher}", lessons(config.teacher, inputs))
        for lesson in finished if keep_vectors else ():
            for word, vector in lesson.vectors.items():
                vectors[word] = vectors.get(word, 0) + vector
        parses = (sentence for lesson in finished for sentence in lesson.sentences)
        return [replace(s, entities=common_entities(s.entities or ()), all_predicates=False) for s in parses]

    def with_syntax(group: list[Sentence]) -> list[Sentence]:
        if not config.teacher:
            return [with_dependencies(s, config.language) if s.phrases and not s.heads else s for s in group]
        parses = taught([list(map(normalise, sentence.words)) for sentence in group], keep_vectors=group is not dev)
        return [
            replace(
                sentence,
                tags=sentence.tags if config.keep_tags and sentence.tags else parse.tags,
                heads=parse.heads,
                relations=parse.relations,
                entities=parse.entities,
            )
            for sentence, parse in zip(group, parses, strict=True)
        ]

    training = [sentence for group in groups for sentence in with_syntax(group)]
    for source in config.text if config.teacher else ():
        training += starmap(_recased, enumerate(taught(list(map(normalise, _read_text(source))))))
    return make_corpus(training, with_syntax(dev), config.folds, vectors)


def make_corpus(training: list[Sentence], dev: list[Sentence], folds: int, vectors: dict[str, np.ndarray]) -> Corpus:
    training, dev = ([s for s in group if 0 < len(s.words) <= MAX_SENTENCE] for group in (training, dev))
    # A document stays in one fold, so that held-out predictions are as poor as those on new text.
    numbers = [zlib.crc32((s.document or " ".join(s.words)).encode()) % folds for s in training]
    return Corpus(training + dev, np.array(numbers + [DEV] * len(dev)), vectors)


def _recased(number: int, sentence: Sentence) -> Sentence:
    """Some of the text loses its capitals, and some is written like a headline, as real text is."""
    if number % 8 == 0:
        return replace(sentence, words=[word.lower() for word in sentence.words])
    if number % 24 == 1:
        return replace(sentence, words=[word[:1].upper() + word[1:] for word in sentence.words])
    return sentence


def _read_text(source: TextSource) -> Iterable[str]:
    if source.format == "nltk":
        return read_nltk_text(source.path)
    return (read_line_text if source.format == "lines" else read_squad_text)(locate(Path(source.path)))
