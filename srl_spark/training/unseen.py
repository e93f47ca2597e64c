"""Gold sentences as a trained model's role stage would get them, for scoring that stage alone."""

import logging
from collections.abc import Mapping
from typing import NamedTuple

from srl_spark.corpora.sentence import Sentence
from srl_spark.lang import open_language
from srl_spark.roles.predicates import PredicateFinder, Predicates
from srl_spark.syntax.analysis import Analyser, Analysis, TrainedPredictor
from srl_spark.text.batch import make_batch
from srl_spark.text.characters import Alphabet
from srl_spark.text.tokens import MAX_SENTENCE, given_tokens, token_array
from srl_spark.training.corpus import make_corpus
from srl_spark.training.fitting import Part
from srl_spark.training.predicates import Gold, gold_frames

logger = logging.getLogger(__name__)


class Unseen(NamedTuple):
    """Tokens and predicates are the corpus's; syntax and rolesets are predicted."""

    sentences: list[Sentence]
    analysis: Analysis
    gold: Gold
    predicates: Predicates


def analyse_unseen(language: str, parts: Mapping[str, Part], sentences: list[Sentence]) -> Unseen:
    corpus, alphabet = make_corpus([], sentences, 1, {}), Alphabet(**parts["alphabet"])
    if left_out := len(sentences) - len(corpus.dev):
        logger.warning("%d sentences of more than %d words are not scored", left_out, MAX_SENTENCE)
    text, tokens = given_tokens(token_array([sentence.words for sentence in corpus.dev]), alphabet)
    analyser = Analyser(parts, open_language(language, parts), TrainedPredictor(parts))
    analysis = analyser.analyse(make_batch(text, tokens, alphabet, 0, len(corpus.dev)))
    gold = gold_frames(corpus, analysis)
    return Unseen(corpus.dev, analysis, gold, PredicateFinder(parts).find(analysis, gold.tokens))
