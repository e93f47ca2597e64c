"""What a Chinese model takes from OpenCC, jieba's dictionary and the teacher, and its segmenter."""

from dataclasses import replace
from functools import cache
from importlib.resources import files
from itertools import chain
from random import Random
from typing import Any

import numpy as np
import pyarrow as pa

from srl_spark.corpora.overlap import without_overlap
from srl_spark.corpora.sentence import Sentence
from srl_spark.errors import SrlError
from srl_spark.lang.zh.grammar import KINDS
from srl_spark.lang.zh.tokenizer import (
    BEGIN,
    END,
    MIDDLE,
    PIECE_FIELDS,
    PLACES,
    SINGLE,
    Segmenter,
    find_pieces,
)
from srl_spark.lang.zh.words import Entry, build_dictionary, read_entries
from srl_spark.linear.symbols import symbol
from srl_spark.runner import Runner
from srl_spark.syntax.lemmatizer import build_lemmatizer
from srl_spark.text.characters import TABLE_SIZE, Alphabet, build_alphabet, read_text
from srl_spark.text.lexicon import build_lexicon
from srl_spark.text.tokens import given_tokens, token_array
from srl_spark.training.cache import cached, digest
from srl_spark.training.chinese_words import PART, Groups, Splitter, group_words, joined_frames, split_parse
from srl_spark.training.clusters import cluster_points
from srl_spark.training.config import Config
from srl_spark.training.corpus import Corpus, make_corpus, read_sources
from srl_spark.training.fitting import Part, Problem, fit
from srl_spark.training.teacher import lessons, load_teacher

_FOR_TEACHER = str.maketrans("「」『』妳牠", "“”‘’你它")
_REGIONAL = dict(zip("「」『』妳牠著‧・•", "\"\"''你它着···", strict=True))
"""What OpenCC's character table leaves alone. 著 is Taiwan's spelling of the aspect marker 着."""
_CLUSTERED_WORDS = 150_000
_SPLIT_EVERY, _EMOJI_EVERY = 2, 29
_EMOJI = range(0x1F300, 0x1F650)


@cache
def _converter(name: str) -> Any:
    import opencc

    return opencc.OpenCC(name)


@cache
def _variants() -> dict[str, str]:
    """Each traditional character's simplified one, followed to the end where that has one too."""
    characters = [chr(point) for point in range(0x3400, TABLE_SIZE) if not 0xA000 <= point < 0xF900]
    simplified = _converter("t2s").convert("\n".join(characters)).split("\n")
    steps = {old: new for old, new in zip(characters, simplified, strict=True) if old != new} | _REGIONAL
    return {old: steps.get(new, new) for old, new in steps.items()}


def _fold(word: str) -> str:
    variants = _variants()
    return "".join(variants.get(character, character) for character in word).lower()


class ChineseResources:
    def normalise(self, text: str) -> str:
        """By way of Taiwan's spelling, which tells the marker 著 from that of 著名 and spares simplified text."""
        return str(_converter("tw2s").convert(_converter("s2tw").convert(text))).translate(_FOR_TEACHER)

    def refine(self, config: Config, corpus: Corpus, run: Runner) -> Corpus:
        """With a teacher, a sentence with finer words comes in both segmentations, and the text in one or the other."""
        if not config.teacher:
            return corpus
        labelled = [sentence for sentence in corpus.training if sentence.finer_words]
        pairs, groups = self._reparse(config, labelled + [s for s in corpus.dev if s.finer_words], run)
        splitter = Splitter(group for s, own in zip(labelled, groups, strict=False) if s.all_roles for group in own)
        scored = corpus.dev + read_sources(config.test)
        others = _without_quotations([sentence for sentence in corpus.training if not sentence.finer_words], scored)
        for place, sentence in enumerate(others):
            if not sentence.is_labelled:
                if place % _SPLIT_EVERY == 0:
                    sentence = split_parse(sentence, list(map(splitter.split, sentence.words)))
                others[place] = sentence if place % _EMOJI_EVERY else with_emoji(sentence, place)
        training = [*chain(*pairs[: len(labelled)]), *others]
        dev = [fine for fine, *_ in pairs[len(labelled) :]] + [s for s in corpus.dev if not s.finer_words]
        return make_corpus(training, dev, config.folds, corpus.vectors)

    def _reparse(
        self, config: Config, sentences: list[Sentence], run: Runner
    ) -> tuple[list[list[Sentence]], list[Groups]]:
        """Each sentence with a tree from the teacher's own words, then over those words if they differ."""

        def taught(inputs: list[list[str]] | list[str]) -> list[Sentence]:
            finished = run(f"parsing with {config.teacher}", lessons(config.teacher, inputs))
            return [parse for lesson in finished for parse in lesson.sentences]

        words = [list(map(self.normalise, sentence.words)) for sentence in sentences]
        cuts = [parse.words for parse in taught(list(map("".join, words)))]
        groups = list(map(group_words, sentences, words, cuts))
        parses = taught([list(map("".join, own)) for own in groups])
        pairs = []
        for sentence, own, parse in zip(sentences, groups, parses, strict=True):
            # The two share a document, and so a fold.
            sentence, fine = replace(sentence, document=sentence.text or ""), split_parse(parse, own)
            versions = [replace(sentence, tags=fine.tags, heads=fine.heads, relations=fine.relations, entities=None)]
            if len(own) < len(sentence.words):
                layers = {name: getattr(parse, name) for name in ("words", "tags", "heads", "relations")}
                versions.append(replace(versions[0], frames=joined_frames(sentence.frames, own), **layers))
            pairs.append(versions)
        return pairs, groups

    def parts(self, config: Config, corpus: Corpus, run: Runner) -> dict[str, Part]:
        entries = read_entries([files("jieba").joinpath("dict.txt").read_text(encoding="utf-8")])
        alphabet = build_alphabet(_variants())
        parts = {
            "alphabet": alphabet._asdict(),
            "dictionary": build_dictionary(entries, alphabet),
            "clusters": _clusters(config) if config.teacher else build_lexicon({}, 2),
            "lemmas": build_lemmatizer(self._spellings(entries), ()),
            "lexemes": build_lexicon({}, 1),
        }
        return parts | {"segmenter": _train_segmenter(config, corpus.training, parts, run)}

    def _spellings(self, entries: dict[str, Entry]) -> list[tuple[str, str, str]]:
        """A lemma is the simplified word. Folding changes a few that are simplified already, such as 著名 and 乾隆."""
        folded = [word for word in entries if _fold(word) != word.lower() and self.normalise(word) == word]
        rivals = [w for w in folded if _fold(w) not in entries or entries[w].frequency >= entries[_fold(w)].frequency]
        return [(_fold(word), tag, word) for word in rivals for tag in KINDS]


def with_emoji(parse: Sentence, seed: int) -> Sentence:
    """The corpora have none, so the stages would take one for a noun. It goes first, or after any word."""
    assert parse.tags and parse.heads and parse.relations
    random = Random(seed)
    place = random.choice([0, random.randint(1, len(parse.words))])
    heads = [head + (head >= place) for head in parse.heads]
    added: dict[str, Any] = {
        "words": (parse.words, chr(random.choice(_EMOJI))),
        "tags": (parse.tags, "PU"),
        "heads": (heads, place - 1 if place else heads.index(-1) + 1),
        "relations": (parse.relations, "punct"),
    }
    layers: dict[str, Any] = {name: [*old[:place], new, *old[place:]] for name, (old, new) in added.items()}
    return replace(parse, entities=None, **layers)


def _without_quotations(sentences: list[Sentence], scored: list[Sentence]) -> list[Sentence]:
    """The teacher's text is Wikipedia's, as are some dev and test sentences."""
    spelled = list(map(_spelled_out, sentences))
    clean = set(map(id, without_overlap(spelled, map(_spelled_out, scored))))
    return [sentence for sentence, own in zip(sentences, spelled, strict=True) if id(own) in clean]


def _spelled_out(sentence: Sentence) -> Sentence:
    """With each Han character for a word, so that neither script nor segmentation hides a quotation."""
    return Sentence([character for character in _fold("".join(sentence.words)) if "一" <= character <= "鿿"])


def _clusters(config: Config) -> Part:
    """From the teacher's word vectors, which list the commonest words first."""

    def work() -> Part:
        vocabulary = load_teacher(config.teacher).vocab
        numbers = cluster_points(vocabulary.vectors.data, config.clusters).tolist()
        listed = list(vocabulary.vectors.key2row.items())[:_CLUSTERED_WORDS]
        return build_lexicon({symbol(_fold(vocabulary.strings[key])): numbers[row] for key, row in listed[::-1]}, 2)

    return cached(f"clusters-{digest(config.teacher, config.clusters, _CLUSTERED_WORDS, _REGIONAL)}", work)


def _train_segmenter(config: Config, sentences: list[Sentence], parts: dict[str, Part], run: Runner) -> Part:
    if config.segmenter is None:
        raise SrlError("A Chinese model needs a segmenter. Add a [segmenter] section, as in conf/models/zh.toml.")
    alphabet = Alphabet(**parts["alphabet"])
    sentences = [sentence for sentence in sentences if sentence.all_roles and PART not in (sentence.relations or ())]
    # A labelled corpus's own words teach more than ten times as many of the teacher's, whose cuts are uneven.
    sentences = [s for s in sentences if s.all_predicates and not s.finer_words] or sentences
    words = [sentence.words for sentence in sentences]
    text = read_text(pa.array(list(map("".join, words)), pa.large_string()), alphabet)
    pieces = find_pieces(text)
    instances = Segmenter(parts, ()).instances(text, pieces)
    # `given_tokens` reads the same characters, but for a space between words.
    rows = np.repeat(np.arange(len(words)), list(map(len, words)))
    starts = given_tokens(token_array(words), alphabet)[1].starts - np.arange(len(rows)) + rows
    owners = starts.searchsorted(pieces.starts, "right") - 1
    opens = np.append(starts[owners] == pieces.starts, True)
    targets = np.where(opens[:-1], np.where(opens[1:], SINGLE, BEGIN), np.where(opens[1:], END, MIDDLE))
    folds = np.zeros(len(pieces.offsets) - 1, np.int64)
    return fit("segmenter", Problem(config.segmenter, PIECE_FIELDS, instances, targets, PLACES, folds), run)[0]
