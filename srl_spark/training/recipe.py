"""From a config to a model: syntax, then predicates, then roles, then calibration."""

import logging
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from srl_spark.bundle import Bundle
from srl_spark.corpora.sentence import Sentence
from srl_spark.errors import SrlError
from srl_spark.lang import open_language
from srl_spark.pipeline import find_arguments
from srl_spark.roles import open_role_model
from srl_spark.roles.predicates import Predicates
from srl_spark.runner import Runner
from srl_spark.syntax.analysis import Analyser, Analysis
from srl_spark.text.batch import Column, make_batch
from srl_spark.text.characters import Alphabet
from srl_spark.text.tokens import given_tokens, token_array
from srl_spark.training.calibration import calibrate
from srl_spark.training.chinese import ChineseResources
from srl_spark.training.chunk_crf import train_chunk_crf
from srl_spark.training.config import Config
from srl_spark.training.corpus import Corpus, read_corpus
from srl_spark.training.english import EnglishResources
from srl_spark.training.fitting import DEV, Part
from srl_spark.training.ggm import train_ggm
from srl_spark.training.ggm_trees import with_gold_trees
from srl_spark.training.predicates import Gold, gold_frames, train_predicates
from srl_spark.training.senses import with_lesk_senses
from srl_spark.training.syntax import TrainingPredictor

logger = logging.getLogger(__name__)


class Resources(Protocol):
    """What training needs to know of a language."""

    def normalise(self, text: str) -> str:
        """Text as the teacher should see it."""

    def refine(self, config: Config, corpus: Corpus, run: Runner) -> Corpus:
        """The corpus as the stages should learn from it."""

    def parts(self, config: Config, corpus: Corpus, run: Runner) -> dict[str, Part]:
        """At the least `alphabet`, `clusters`, `lemmas` and `lexemes`."""


_RESOURCES: dict[str, Resources] = {"en": EnglishResources(), "zh": ChineseResources()}


@dataclass
class Upstream:
    """All that comes before the role model: the corpus as one batch, with held-out predictions in its columns."""

    corpus: Corpus
    parts: dict[str, Part]
    analysis: Analysis
    gold: Gold
    predicates: Predicates
    dev_accuracy: dict[str, float]


def train(config: Config, run: Runner) -> Bundle:
    _refuse_experimental(config)
    return train_roles(config, train_upstream(config, run), run)


def train_upstream(config: Config, run: Runner) -> Upstream:
    resources = _RESOURCES[config.language]
    corpus = resources.refine(config, read_corpus(config, resources.normalise, run), run)
    logger.info("%d training and %d dev sentences", len(corpus.training), len(corpus.dev))
    parts = resources.parts(config, corpus, run)
    corpus.vectors.clear()
    alphabet = Alphabet(**parts["alphabet"])
    text, tokens = given_tokens(token_array([sentence.words for sentence in corpus.sentences]), alphabet)
    predictor = TrainingPredictor(config, corpus, run)
    analyser = Analyser(parts, open_language(config.language, parts), predictor)
    analysis = analyser.analyse(make_batch(text, tokens, alphabet, 0, len(corpus.sentences)))
    excerpts = [not sentence.all_predicates for sentence in corpus.sentences] & (corpus.folds != DEV)
    analysis.batch.columns[:, Column.excerpt] = np.repeat(excerpts, np.diff(tokens.sentences))
    gold = gold_frames(corpus, analysis)
    predicate_parts, predicates = train_predicates(config, corpus, analysis, gold, run)
    return Upstream(
        corpus, parts | predictor.parts | predicate_parts, analysis, gold, predicates, predictor.dev_accuracy
    )


def fit_role_model(
    config: Config, upstream: Upstream, run: Runner, wanted: np.ndarray | bool = True
) -> dict[str, Part]:
    """The role model's own parts. `wanted` marks the frames that it may learn from."""
    corpus, analysis, gold, predicates = upstream.corpus, upstream.analysis, upstream.gold, upstream.predicates
    bare, in_dev = upstream.parts["inventory"]["bare"], gold.folds == DEV
    all_roles = np.array([sentence.all_roles for sentence in corpus.sentences])[gold.sentences]
    chosen = ~in_dev & ~bare[predicates.rolesets] & all_roles & wanted
    analysis = as_configured(config, analysis, corpus.sentences)
    if config.crf and not config.ggm:
        return train_chunk_crf(config.crf, analysis, predicates, gold, chosen, run)
    if config.ggm and not config.crf:
        return train_ggm(config.ggm, corpus, analysis, gold, chosen, run)
    raise SrlError("The config needs one role model. Give it a [crf] or a [ggm] section; `crf = false` drops one.")


def as_configured(config: Config, analysis: Analysis, sentences: list[Sentence]) -> Analysis:
    """`analysis`, which is of `sentences`, with what only an experiment can give the role model."""
    if config.ggm and config.ggm.trees == "gold":
        return with_gold_trees(analysis, sentences, config.language)
    return with_lesk_senses(analysis) if config.crf and config.crf.senses == "lesk" else analysis


def _refuse_experimental(config: Config) -> None:
    """A labeler has neither treebank trees nor WordNet, so no model is written that would need them."""
    if (config.ggm and config.ggm.trees == "gold") or (config.crf and config.crf.senses == "lesk"):
        raise SrlError('A model cannot label with trees = "gold" or senses = "lesk". Use jobs/experiments.py.')


def train_roles(config: Config, upstream: Upstream, run: Runner) -> Bundle:
    _refuse_experimental(config)
    corpus, gold, predicates = upstream.corpus, upstream.gold, upstream.predicates
    bare, in_dev = upstream.parts["inventory"]["bare"], gold.folds == DEV
    if not in_dev.any():
        raise SrlError("The dev corpora hold no frames. Give `dev` a role-labelled corpus.")
    parts = upstream.parts | fit_role_model(config, upstream, run)
    model, dev_predicates = open_role_model(parts), predicates.where(in_dev)
    arguments = find_arguments(model, bare, upstream.analysis, dev_predicates)
    parts["calibration"], f1 = calibrate(
        model.roles, arguments, dev_predicates, gold.last(int(in_dev.sum())), corpus.dev
    )
    logger.info("arguments: F1 %.2f on dev", f1)
    return Bundle.pack(config.language, parts, _describe(config, upstream.dev_accuracy | {"argument_f1": round(f1, 2)}))


def _describe(config: Config, dev_scores: dict[str, float]) -> dict[str, Any]:
    sources = (*config.train, *config.text)
    return {
        "training_data": [source.model_dump(mode="json", exclude_defaults=True) for source in sources],
        "dev_scores": dev_scores,
        "config": config.model_dump(mode="json", exclude={"train", "text"}, exclude_none=True),
    }
