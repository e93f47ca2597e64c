"""Trains the global generative model."""

import logging
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from srl_spark.linear.learner import Learner
from srl_spark.linear.templates import Instances
from srl_spark.roles.arguments import PARTICLE
from srl_spark.roles.ggm import Inference, tree_of
from srl_spark.roles.ggm_features import CANDIDATE_FIELDS, Field, WordTable, add_classes, candidate_instances
from srl_spark.roles.ggm_pruning import MAX_CANDIDATES, SHAPES, Candidate, Candidates, Pruning, prune
from srl_spark.roles.predicates import YES_NO
from srl_spark.runner import Runner
from srl_spark.syntax.analysis import Analysis
from srl_spark.syntax.tree import Tree
from srl_spark.text.batch import Column
from srl_spark.training.chinese_rules import silver_frames
from srl_spark.training.config import GgmLearner
from srl_spark.training.corpus import Corpus
from srl_spark.training.fitting import DEV, Part, Problem, fit
from srl_spark.training.ggm_tables import Use, coalition_table, verb_class_table, word_class_table
from srl_spark.training.predicates import Gold

logger = logging.getLogger(__name__)

_WORD_CLASS_ATOM = re.compile(r"_wsc\b")
_PREDICATE_ATOM = re.compile(r"\bverb_class\b|\bpredicate\.(word|lemma|roleset|signature|\w*cluster|(pre|suf)fix\d)")
_COALITION_ROLE = re.compile(r"ARG[0-5]")
_FREE_ROLE = "ARGM-ADV"
"""Always among the roles, so that a corpus of core roles alone still has a free one."""


def train_ggm(
    learner: GgmLearner, corpus: Corpus, analysis: Analysis, gold: Gold, chosen: np.ndarray, run: Runner
) -> dict[str, Part]:
    """`chosen` marks the frames to learn from."""
    columns, tree = analysis.batch.columns, tree_of(analysis)
    gold = Gold([gold.frames[frame] for frame in chosen.nonzero()[0]], *(array[chosen] for array in gold[1:]))
    pruning = _fit_pruning(learner, columns, tree, gold)
    candidates = prune(columns, tree, gold.tokens, pruning)
    instances, labels = candidate_instances(columns, tree, gold.tokens, candidates), _labels(candidates, gold)
    folds = np.repeat(gold.folds, np.diff(candidates.offsets))
    found = 100 * (labels != "").sum() / max(sum(len(frame.arguments) for frame in gold.frames), 1)
    logger.info("pruning: %.1f candidates a predicate hold %.1f%% of arguments", len(labels) / len(gold.frames), found)

    uses = [Use(int(columns[token, Column.lemma]), f, 1.0) for token, f in zip(gold.tokens, gold.frames, strict=True)]
    silver = _silver_uses(corpus, analysis, learner.silver_weight) if learner.silver_weight else []
    parts = _fit_classes(instances, labels, folds, uses, gold.folds, silver)

    common = {role for role, count in Counter(labels.tolist()).items() if role and count >= learner.min_label_count}
    core = sorted(filter(_COALITION_ROLE.fullmatch, common))
    roles = (*core, *sorted({_FREE_ROLE, *common} - {*core}))
    parts |= _fit_classifiers(learner, instances, labels, roles, folds, run)
    core = core if learner.model == "global" else []
    parts["coalitions"] = coalition_table(uses + silver, core, learner.estimate == "plain", learner.prior_weight)
    settings = Inference(len(core), learner.joint, learner.threshold)._asdict() | pruning._asdict()
    return parts | {"ggm": {name: np.array(value) for name, value in settings.items()}}


def _labels(candidates: Candidates, gold: Gold) -> np.ndarray:
    """Each candidate's role, or the empty string."""
    labels, bounds = [], candidates.offsets.tolist()
    starts, ends = (candidates.rows[:, part].tolist() for part in (Candidate.start, Candidate.end))
    for frame, offset, first, last in zip(gold.frames, gold.starts.tolist(), bounds, bounds[1:], strict=False):
        roles = {(offset + start, offset + end): role for role, start, end in frame.arguments if role != PARTICLE}
        labels += [roles.get(span, "") for span in zip(starts[first:last], ends[first:last], strict=True)]
    return np.array(labels, object)


def _fit_pruning(learner: GgmLearner, columns: np.ndarray, tree: Tree, gold: Gold) -> Pruning:
    everything = np.ones(SHAPES, bool)
    if learner.pruning == "xue":
        return Pruning(False, everything)
    candidates = prune(columns, tree, gold.tokens, Pruning(True, everything, 4 * MAX_CANDIDATES))
    shapes = candidates.rows[:, Candidate.shape]
    arguments = np.bincount(shapes[_labels(candidates, gold) != ""], minlength=SHAPES)
    return Pruning(True, arguments > learner.min_shape_share * np.bincount(shapes, minlength=SHAPES))


def _silver_uses(corpus: Corpus, analysis: Analysis, weight: float) -> list[Use]:
    """The frames that rules find in the training sentences that have none."""
    lemmas = analysis.batch.columns[:, Column.lemma]
    return [
        Use(int(lemmas[offset + frame.predicate]), frame, weight)
        for sentence, offset in zip(corpus.training, analysis.batch.sentences, strict=False)
        if not sentence.is_labelled
        for frame in silver_frames(sentence)
    ]


def _fit_classes(
    instances: Instances,
    labels: np.ndarray,
    folds: np.ndarray,
    uses: list[Use],
    use_folds: np.ndarray,
    silver: list[Use],
) -> dict[str, Part]:
    """Also fills the instances' classes, each fold's from the others: a word's own label would give itself away."""
    columns, fields, _ = instances
    lemmas = columns[fields[:, [Field.content, Field.first, Field.last]], Column.lemma]

    def tables(held_out: int) -> dict[str, Part]:
        counted = (labels != "") & (folds != held_out)
        own = [use for use, fold in zip(uses, use_folds, strict=True) if fold != held_out]
        return {
            "verb_classes": verb_class_table(own + silver),
            "word_classes": word_class_table(zip(labels[counted], lemmas[counted].tolist(), strict=True)),
        }

    for fold in set(folds.tolist()):
        held = fields[folds == fold]
        add_classes(columns, held, *map(WordTable.of, tables(fold).values()))
        fields[folds == fold] = held
    return tables(DEV)


def _fit_classifiers(
    learner: GgmLearner, instances: Instances, labels: np.ndarray, roles: Sequence[str], folds: np.ndarray, run: Runner
) -> dict[str, Part]:
    numbers = {role: number for number, role in enumerate(roles)}
    targets = np.array([numbers.get(label, -1) for label in labels], np.int64)
    known = targets >= 0
    arguments = Instances(instances.columns, instances.fields[known], np.arange(known.sum() + 1))
    core = np.array([_COALITION_ROLE.fullmatch(role) is not None for role in roles], np.int64)
    classification = _with_groups(learner, learner.classification, ())
    separation = _with_groups(learner, learner.separation, classification.templates)
    is_argument = (labels != "").astype(np.int64)
    problems = {
        "identification": Problem(learner.identification, CANDIDATE_FIELDS, instances, is_argument, YES_NO, folds),
        "classification": Problem(classification, CANDIDATE_FIELDS, arguments, targets[known], roles, folds[known]),
        "separation": Problem(separation, CANDIDATE_FIELDS, arguments, core[targets[known]], YES_NO, folds[known]),
    }
    return {name: fit(name, problem, run)[0] for name, problem in problems.items()}


def _with_groups(learner: GgmLearner, classifier: Learner, inherited: Sequence[str]) -> Learner:
    """The classifier with only those of the paper's feature groups (its Table 4) that are switched on."""
    templates = [
        template
        for template in (*inherited, *classifier.templates)
        if (learner.word_classes or not _WORD_CLASS_ATOM.search(template))
        and (learner.predicate_features or not _PREDICATE_ATOM.search(template))
    ]
    return classifier.model_copy(update={"templates": tuple(templates)})
