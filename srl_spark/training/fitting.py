"""Fits as cached tasks, and jackknifing: each training instance is predicted by a model that never saw it."""

import hashlib
import pickle
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from srl_spark.corpora.fetch import data_folder
from srl_spark.errors import SrlError
from srl_spark.linear.learner import Learner, number_features
from srl_spark.linear.learning import learn_model
from srl_spark.linear.model import LinearModel
from srl_spark.linear.templates import Instances, compile_templates, training_keys
from srl_spark.runner import Runner, run_here
from srl_spark.text.batch import COLUMNS, Column
from srl_spark.training.cache import cached, digest, is_cached
from srl_spark.training.perceptron import ParserLearner, fit_parser

Part = dict[str, np.ndarray]

DEV = -1
"""The fold of what is never trained on, and is predicted by the final model."""


@dataclass
class Problem:
    learner: Learner | ParserLearner
    fields: Sequence[str]
    instances: Instances
    """For the parser, the tokens of each sentence."""
    targets: np.ndarray
    """For each instance an index into `labels`; for the parser, its head."""
    labels: Sequence[str]
    folds: np.ndarray
    """One a sequence."""

    def model(self, part: Part) -> LinearModel:
        return LinearModel(part, self.fields, COLUMNS)

    def used_columns(self) -> list[int]:
        atoms = compile_templates(self.learner.templates, self.fields, COLUMNS).atoms
        return sorted(
            {*atoms[:, 1].tolist(), *([Column.supertag] if isinstance(self.learner, ParserLearner) else [])} - {-1}
        )


def select(instances: Instances, chosen: np.ndarray) -> tuple[Instances, np.ndarray]:
    """The sequences that the mask `chosen` marks, and a mask of their instances."""
    lengths = np.diff(instances.offsets)
    rows = np.repeat(chosen, lengths)
    return Instances(instances.columns, instances.fields[rows], np.concatenate(([0], lengths[chosen].cumsum()))), rows


def fit(name: str, problem: Problem, run: Runner, held_out: Sequence[int] = (DEV,)) -> list[Part]:
    """One model for each of `held_out`, trained on the other folds."""
    if (problem.folds == DEV).all():
        raise SrlError(f"No training sentence has the labels that the {name} stage needs. Add a corpus or a teacher.")
    used = problem.used_columns()
    columns, fields, offsets = problem.instances
    compact = Instances(np.ascontiguousarray(columns[:, used]), fields, offsets)
    content = hashlib.sha256()
    for array in (*compact, problem.targets, problem.folds):
        content.update(np.ascontiguousarray(array).data)
    # Settings that act only when decoding can change without a new fit.
    decoding = problem.learner.model_dump(include={"beam", "width"})
    learning = problem.learner.model_dump(exclude=set(decoding))
    keys = [f"{name}-{digest(learning, problem.labels, content.digest(), fold)}" for fold in held_out]
    # Tasks read the problem from the data folder: it is far too large for a closure.
    data_folder().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=data_folder(), prefix="problem-") as folder:
        path = Path(folder, "problem.pickle")
        tasks = [partial(cached, key, partial(_fit, path, fold)) for key, fold in zip(keys, held_out, strict=True)]
        if all(map(is_cached, keys)):
            run = run_here
        else:
            with path.open("wb") as file:
                pickle.dump(replace(problem, instances=compact), file, pickle.HIGHEST_PROTOCOL)
        del compact
        parts = run(f"training {name}", tasks)
    return [part | {setting: np.array(value) for setting, value in decoding.items()} for part in parts]


def _fit(path: Path, held_out: int) -> Part:
    with path.open("rb") as file:
        problem: Problem = pickle.load(file)
    used, chosen = problem.used_columns(), (problem.folds != held_out) & (problem.folds != DEV)
    if not chosen.any():  # a corpus of one document has nothing to hold out
        chosen = problem.folds != DEV
    if isinstance(problem.learner, ParserLearner):
        columns = np.zeros((len(problem.targets), max(used) + 1), np.int64)
        columns[:, used] = problem.instances.columns
        offsets = problem.instances.offsets
        spans = np.stack([offsets[:-1], offsets[1:]], axis=1)[chosen]
        return fit_parser(problem.learner, columns, spans, problem.targets)
    templates = compile_templates(problem.learner.templates, problem.fields, [COLUMNS[column] for column in used])
    instances, rows = select(problem.instances, chosen)
    features = number_features(training_keys(templates, instances), problem.learner.min_count)
    return learn_model(problem.learner, features, problem.targets[rows], instances.offsets, problem.labels)


def jackknife(
    name: str, problem: Problem, run: Runner, predict: Callable[[LinearModel, Instances], np.ndarray]
) -> tuple[Part, np.ndarray]:
    """The final model, and what `predict` gives for each instance from the model that did not train on it."""
    folds = sorted({DEV, *problem.folds.tolist()})
    parts = fit(name, problem, run, folds)
    positions, predictions = [], []
    for fold, part in zip(folds, parts, strict=True):
        instances, rows = select(problem.instances, problem.folds == fold)
        positions.append(rows.nonzero()[0])
        predictions.append(predict(problem.model(part), instances))
    return parts[0], np.concatenate(predictions)[np.concatenate(positions).argsort()]


def number_labels(labels: Sequence[str], trained: np.ndarray) -> tuple[tuple[str, ...], np.ndarray]:
    """The labels seen where the mask `trained` holds, and each label's index among them; -1 for any other."""
    names = tuple(sorted({label for label, kept in zip(labels, trained.tolist(), strict=True) if kept}))
    numbers = {name: number for number, name in enumerate(names)}
    return names, np.array([numbers.get(label, -1) for label in labels], np.int64)
