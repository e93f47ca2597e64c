"""Runs an experiment: its upstream once, then each trial as a task that keeps its own scores."""

import logging
import pickle
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from srl_spark.corpora.fetch import data_folder
from srl_spark.evaluation.counts import Counts
from srl_spark.evaluation.scorer import Scores, match_frames
from srl_spark.experiments.config import Experiment, Trial
from srl_spark.pipeline import find_arguments
from srl_spark.roles import open_role_model
from srl_spark.runner import Runner, run_here
from srl_spark.training.cache import cached, is_cached
from srl_spark.training.calibration import arguments_to_frames
from srl_spark.training.config import Config
from srl_spark.training.corpus import read_sources
from srl_spark.training.fitting import DEV, Part
from srl_spark.training.recipe import Upstream, as_configured, fit_role_model, train_upstream
from srl_spark.training.unseen import Unseen, analyse_unseen

logger = logging.getLogger(__name__)


class Outcome(NamedTuple):
    """A trial's scores on one corpus."""

    scores: Scores
    by_sentence: list[Counts]
    errors: list[int]
    """For each sentence, the right spans that have a wrong role."""


class Results(NamedTuple):
    experiment: Experiment
    outcomes: dict[tuple[str, str, str], Outcome]
    """By condition, variant and corpus."""


class _Ground(NamedTuple):
    """What all trials share."""

    upstream: Upstream
    corpora: list[Unseen]


def run_experiment(experiment: Experiment, folder: Path, run: Runner) -> Results:
    """Trials that `folder` holds are not run again, and if it holds all, no corpus is read."""
    missing = {trial.key: trial for trial in experiment.trials.values() if not is_cached(trial.key, folder)}
    logger.info("%s: %d of %d trials to run", experiment.name, len(missing), len(experiment.trials))
    data_folder().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=data_folder(), prefix="experiment-") as scratch:
        path = Path(scratch, "ground.pickle")  # far too large for a closure
        task = partial(_task, path, folder.absolute())
        if missing:
            _write_ground(experiment.upstream, path, run)
            run(f"trials of {experiment.name}", list(map(task, missing.values())))
        outcomes = {
            (*names, corpus): outcome
            for names, trial in experiment.trials.items()
            for corpus, outcome in zip(experiment.design.corpora, task(trial)(), strict=True)
        }
    return Results(experiment, outcomes)


def _task(ground: Path, folder: Path, trial: Trial) -> Callable[[], list[Outcome]]:
    return partial(cached, trial.key, partial(_run_trial, ground, trial), folder)


def _write_ground(config: Config, path: Path, run: Runner) -> None:
    upstream = train_upstream(config, run)
    groups = [upstream.corpus.dev, *(read_sources([source]) for source in config.test)]
    corpora = [analyse_unseen(config.language, upstream.parts, sentences) for sentences in groups]
    with path.open("wb") as file:
        pickle.dump(_Ground(upstream, corpora), file, pickle.HIGHEST_PROTOCOL)


def _run_trial(ground: Path, trial: Trial) -> list[Outcome]:
    with ground.open("rb") as file:
        upstream, corpora = pickle.load(file)
    parts = upstream.parts | fit_role_model(trial.config, upstream, run_here, _sample(upstream, trial.share))
    return [_score(trial.config, parts, corpus) for corpus in corpora]


def _sample(upstream: Upstream, share: float) -> np.ndarray:
    """Marks the frames of a share of the training sentences, the same for every variant."""
    sentences = np.unique(upstream.gold.sentences[upstream.gold.folds != DEV])
    chosen = np.random.default_rng(0).permutation(sentences)[: int(np.ceil(share * len(sentences)))]
    return np.isin(upstream.gold.sentences, chosen)


def _score(config: Config, parts: dict[str, Part], corpus: Unseen) -> Outcome:
    """The role model's own answer. A shipped model's filters would hide what the papers compare."""
    model, analysis = open_role_model(parts), as_configured(config, corpus.analysis, corpus.sentences)
    arguments = find_arguments(model, parts["inventory"]["bare"], analysis, corpus.predicates)
    frames = arguments_to_frames(model.roles, arguments, corpus.gold, corpus.sentences)
    matches = match_frames(corpus.sentences, frames)
    by_sentence = list(map(Scores.of, matches))
    return Outcome(
        Scores.of([match for own in matches for match in own]),
        [scores.overall for scores in by_sentence],
        [scores.outcomes["error"] for scores in by_sentence],
    )
