"""Trains each syntactic stage as `Analyser` reaches it, and feeds the next one held-out predictions."""

import logging
from collections import Counter
from collections.abc import Callable

import numpy as np

from srl_spark.corpora.sentence import Sentence, spans_to_iob
from srl_spark.errors import SrlError
from srl_spark.linear.model import LinearModel
from srl_spark.linear.templates import Instances
from srl_spark.runner import Runner
from srl_spark.syntax.analysis import STAGE_FIELDS, Labels, outside
from srl_spark.syntax.dependencies import make_projective
from srl_spark.syntax.parser import ACTIONS, PARSER_FIELDS, parse
from srl_spark.text.batch import Batch
from srl_spark.training.config import Config
from srl_spark.training.corpus import Corpus
from srl_spark.training.fitting import DEV, Part, Problem, jackknife, number_labels

logger = logging.getLogger(__name__)

_MAX_SUPERTAGS = 44


def _supertags(sentence: Sentence) -> list[str] | None:
    if sentence.heads is None or sentence.relations is None:
        return None
    arcs = enumerate(zip(sentence.relations, sentence.heads, strict=True))
    return [relation + "<>"[head > token] for token, (relation, head) in arcs]


def _without_rare(labels: list[str]) -> list[str]:
    """The time of training grows with the square of the number of labels."""
    common = {label for label, _ in Counter(labels).most_common(_MAX_SUPERTAGS)}
    return [label if label in common else "other" for label in labels]


_LAYERS: dict[str, Callable[[Sentence], list[str] | None]] = {
    "tagger": lambda sentence: sentence.tags,
    "supertagger": _supertags,
    "relations": lambda sentence: sentence.relations,
    "entities": lambda s: None if s.entities is None else spans_to_iob(s.entities, len(s.words)),
}


class TrainingPredictor:
    def __init__(self, config: Config, corpus: Corpus, run: Runner) -> None:
        self.parts: dict[str, Part] = {}
        self.dev_accuracy: dict[str, float] = {}
        """Percent of dev tokens, against the labels that each stage learns from: mostly the teacher's."""
        self._config, self._corpus, self._run = config, corpus, run
        self._lengths = np.array([len(sentence.words) for sentence in corpus.sentences])

    def tag(self, stage: str, instances: Instances) -> Labels:
        layers = list(map(_LAYERS[stage], self._corpus.sentences))
        known = np.array([layer is not None for layer in layers])
        if stage == "tagger":
            labelled = np.array([sentence.is_labelled for sentence in self._corpus.sentences])
            known &= labelled | (np.arange(len(known)) % self._config.text_tags_every == 0)
        if (learner := getattr(self._config, stage)) is None or (stage == "entities" and not known.any()):
            return outside(instances)
        folds = np.repeat(np.where(known, self._corpus.folds, DEV), self._lengths)
        gold = [label for layer, length in zip(layers, self._lengths, strict=True) for label in layer or [""] * length]
        gold = _without_rare(gold) if stage == "supertagger" else gold
        labels, targets = number_labels(gold, folds != DEV)
        tokens = instances.fields[:, 0]
        sequence_folds = folds[tokens[instances.offsets[:-1]]]
        problem = Problem(learner, STAGE_FIELDS[stage], instances, targets[tokens], labels, sequence_folds)
        self.parts[stage], predicted = jackknife(stage, problem, self._run, LinearModel.tag)
        self._score(stage, known, (predicted == problem.targets)[tokens.argsort()])
        return Labels(labels, predicted)

    def parse(self, batch: Batch) -> np.ndarray:
        known = np.array([sentence.heads is not None for sentence in self._corpus.sentences])
        heads, learner = gold_heads(self._corpus.sentences, batch), self._config.parser
        folds = np.where(known, self._corpus.folds, DEV)
        problem = Problem(learner, PARSER_FIELDS, batch.token_instances(), heads, ACTIONS, folds)

        def predict(model: LinearModel, instances: Instances) -> np.ndarray:
            tokens = instances.fields[:, 0]
            found = parse(model, learner.width, instances.columns[tokens], instances.offsets)
            return np.where(found < 0, -1, tokens[found])

        self.parts["parser"], predicted = jackknife("parser", problem, self._run, predict)
        self._score("parser", known, predicted == heads)
        return predicted

    def _score(self, stage: str, known: np.ndarray, right: np.ndarray) -> None:
        scored = np.repeat(known & (self._corpus.folds == DEV), self._lengths)
        if scored.any():
            self.dev_accuracy[stage] = round(100 * float(right[scored].mean()), 2)
            logger.info("%s: %.2f%% right on dev", stage, self.dev_accuracy[stage])


def gold_heads(sentences: list[Sentence], batch: Batch) -> np.ndarray:
    """The corpus's trees over the batch's tokens, made projective."""
    heads = np.array([head for s in sentences for head in s.heads or [-1] * len(s.words)], np.int64)
    lengths = np.diff(batch.sentences)
    heads = np.where(heads < 0, -1, heads + np.repeat(batch.sentences[:-1], lengths))
    ancestors = heads
    for _ in range(int(lengths.max()).bit_length()):
        ancestors = np.where(ancestors < 0, -1, ancestors[ancestors])
    if (ancestors >= 0).any():
        sentence = sentences[int(batch.sentences.searchsorted((ancestors >= 0).argmax(), "right")) - 1]
        raise SrlError(f"The heads of the sentence {sentence.id!r} form a circle. Correct the corpus.")
    make_projective(heads, batch.sentences)
    return heads
