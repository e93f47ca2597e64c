"""What an English model takes from WordNet and Lin's thesaurus: inflections, categories and similar words."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any

from srl_spark.corpora.sentence import Sentence
from srl_spark.errors import SrlError
from srl_spark.linear.symbols import combine, symbol
from srl_spark.runner import Runner
from srl_spark.syntax.lemmatizer import build_lemmatizer
from srl_spark.text.batch import CATEGORIES, SIMILAR_WORDS, Kind
from srl_spark.text.characters import build_alphabet
from srl_spark.text.lexicon import build_lexicon
from srl_spark.training.cache import cached, digest
from srl_spark.training.clusters import build_clusters
from srl_spark.training.config import Config
from srl_spark.training.corpus import Corpus
from srl_spark.training.fitting import Part

PREFERENCES = (
    "act:2 animal artifact attribute:1 body_part cognition communication:1 event:3 feeling food:1,2 group location "
    "motive:1 natural_object physical_object living_thing person:1,2 phenomenon plant:2 possession process:6 quantity "
    "relation:1 relation:2,3,6 shape:1,2 state:2 state:6 substance:1 time vehicle:1 tool:1 device:1 garment:1 solid "
    "liquid physical_entity abstraction thing"
)
"""Figure 1 of Aziz et al.: WordNet concepts with their senses. Where it gives none, every sense counts."""
_ENDINGS: dict[str, dict[str, tuple[str, ...]]] = {
    "v": {"s": ("VBZ",), "ing": ("VBG",), "ed": ("VBD", "VBN")},
    "n": {"s": ("NNS",)},
    "a": {"er": ("JJR",), "est": ("JJS",)},
}
_INFLECTED = ("VBZ", "VBG", "VBD", "VBN", "NNS", "JJR", "JJS")
_THESAURI = {"simN.lsp": Kind.NOUN, "simV.lsp": Kind.VERB, "simA.lsp": Kind.ADJECTIVE}
_TRUSTED_COUNT = 3
_MIN_CLUSTER_COUNT = 2
"""A word seen once would get its cluster from the very sentence that it is then trained on."""


class EnglishResources:
    def normalise(self, text: str) -> str:
        return text

    def refine(self, config: Config, corpus: Corpus, run: Runner) -> Corpus:
        return corpus

    def parts(self, config: Config, corpus: Corpus, run: Runner) -> dict[str, Part]:
        counts = corpus.word_counts()
        vectors = {word: vector for word, vector in corpus.vectors.items() if counts[word] >= _MIN_CLUSTER_COUNT}
        attested = _attested_lemmas(corpus.training)
        trusted = [entry for entry, count in attested if count >= _TRUSTED_COUNT]
        width = SIMILAR_WORDS + CATEGORIES
        try:
            inflections = cached("inflections", lambda: list(_inflections())) if config.wordnet else []
            lexemes = cached(f"lexemes-{digest(symbol(PREFERENCES), width)}", _lexemes) if config.wordnet else {}
        except LookupError:
            raise SrlError("WordNet or Lin's thesaurus is missing from NLTK's data. Run `make data`.") from None
        return {
            "alphabet": build_alphabet({})._asdict(),
            "clusters": build_clusters(vectors, config.clusters),
            "lemmas": build_lemmatizer([*trusted, *inflections, *(entry for entry, _ in attested)], _INFLECTED),
            "lexemes": build_lexicon(lexemes, width),
        }


def _attested_lemmas(sentences: list[Sentence]) -> list[tuple[tuple[str, str, str], int]]:
    """Commonest first. Pronouns and names stay as they are."""
    return Counter(
        (word.lower(), tag, lemma.lower())
        for sentence in sentences
        if sentence.lemmas and sentence.tags
        for word, tag, lemma in zip(sentence.words, sentence.tags, sentence.lemmas, strict=True)
        if tag.startswith(("VB", "NNS", "JJ", "MD", "RB")) and lemma.isalpha()
    ).most_common()


def _inflections() -> Iterator[tuple[str, str, str]]:
    """WordNet's irregular forms, then the regular forms of all its words, those with most senses first."""
    from nltk.corpus import wordnet

    for pos, tags in _ENDINGS.items():
        irregular = set()
        with wordnet.open({"v": "verb.exc", "n": "noun.exc", "a": "adj.exc"}[pos]) as exceptions:
            for word, lemma, *_ in map(str.split, exceptions):
                ending = next((ending for ending in tags if word.endswith(ending)), list(tags)[-1])
                irregular.add((lemma, ending))
                yield from ((word, tag, lemma) for tag in tags[ending] if word.isalpha())
        lemmas = sorted(filter(str.isalpha, wordnet.all_lemma_names(pos)), key=lambda w: -len(wordnet.synsets(w, pos)))
        for ending in tags:
            for lemma in lemmas:
                if (lemma, ending) not in irregular and (pos != "a" or len(lemma) < 8):
                    yield from ((_inflect(lemma, ending), tag, lemma) for tag in tags[ending])


def _inflect(lemma: str, ending: str) -> str:
    if ending == "ing":
        return re.sub(r"(?<=[^eoy])e$", "", lemma) + ending
    if re.search(r"[^aeiou]y$", lemma):
        return lemma[:-1] + ("ies" if ending == "s" else f"i{ending}")
    if ending == "s":
        return lemma + ("es" if re.search(r"([sxz]|[cs]h)$", lemma) else "s")
    return lemma.removesuffix("e") + ending


@cache
def _preference_numbers() -> dict[Any, int]:
    from nltk.corpus import wordnet

    numbers = {}
    for number, concept in enumerate(PREFERENCES.split(), start=1):
        word, _, senses = concept.partition(":")
        for sense, synset in enumerate(wordnet.synsets(word, "n"), start=1):
            if not senses or str(sense) in senses.split(","):
                numbers[synset] = number
    return numbers


def categories(synset: Any) -> list[int]:
    """The selectional preferences that subsume a sense, nearest first."""
    numbers = _preference_numbers()
    ancestors = sorted(synset.hypernym_distances(), key=lambda pair: (pair[1], pair[0].name()))
    return list(dict.fromkeys(numbers[ancestor] for ancestor, _ in ancestors if ancestor in numbers))[:CATEGORIES]


def _lexemes() -> dict[int, list[int]]:
    """For each lemma and kind: its ten most similar words, then the categories of its first sense."""
    from nltk.corpus import wordnet

    entries: dict[int, list[int]] = defaultdict(lambda: [0] * SIMILAR_WORDS)
    numbers: dict[str, int] = {}
    for name, kind in _THESAURI.items():
        for word, similar in _thesaurus(name):
            entry = entries[combine(symbol(word), kind.value)]
            entry[: len(similar)] = [numbers.setdefault(other, len(numbers) + 1) for other in similar]
    for noun in filter(str.isalpha, wordnet.all_lemma_names("n")):
        entries[combine(symbol(noun), Kind.NOUN.value)] += categories(wordnet.synsets(noun, "n")[0])
    return dict(entries)


def _thesaurus(name: str) -> Iterator[tuple[str, list[str]]]:
    """Each word with its nearest neighbours. NLTK's reader would hold all 200 of every word in memory."""
    from nltk.data import find

    entry = re.compile(rf"^\(([a-z]+) \(desc .*\n((?:.*\t.*\n){{1,{SIMILAR_WORDS}}})", re.MULTILINE)
    with find(f"corpora/lin_thesaurus/{name}").open("latin-1") as file:
        for word, lines in entry.findall(file.read()):
            yield word, [line.split("\t")[0].strip('"').lower() for line in lines.splitlines()]
