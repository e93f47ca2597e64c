from itertools import pairwise

import numpy as np
import pycrfsuite
import pytest

from srl_spark.errors import SrlError
from srl_spark.linear import crfsuite
from srl_spark.linear.chain import decode
from srl_spark.linear.learner import Learner, number_features
from srl_spark.linear.learning import learn_model
from srl_spark.linear.model import LinearModel
from srl_spark.linear.templates import Instances, compile_templates, training_keys

FIELDS, COLUMNS = ("token",), ("colour", "size")
LEARNER = Learner(
    templates=("", "colour", "size", "colour[-1] size", "colour[1]"),
    algorithm="lbfgs",
    parameters={"c2": 0.5, "max_iterations": 40},
    beam=np.inf,
)


class Trained:
    def __init__(self, labels, path):
        random = np.random.default_rng(labels)
        self.offsets = np.concatenate(([0], random.integers(1, 9, 150).cumsum()))
        size = self.offsets[-1]
        columns = random.integers(1, 40, (size, 2))
        self.labels = [f"label{number}" for number in range(labels)]
        self.instances = Instances(columns, np.arange(size).reshape(-1, 1), self.offsets)
        self.targets = (columns[:, 0] + (random.random(size) < 0.3)) % labels
        self.keys = training_keys(compile_templates(LEARNER.templates, FIELDS, COLUMNS), self.instances)
        self.features = number_features(self.keys, 2)
        crfsuite.train(LEARNER, self.features, self.targets, self.offsets, path)
        weights = crfsuite.read_weights(path, self.features, labels)
        rows = dict(zip(weights.keys.tolist(), weights.states, strict=True))
        self.scores = np.array([sum(rows.get(key, 0) for key in keys) for keys in self.keys.tolist()], np.float32)
        self.transitions = np.vstack([weights.transitions, np.zeros(labels, np.float32)])

        tagger = pycrfsuite.Tagger()
        tagger.open(str(path))
        self.path, self.marginals = [], []
        for start, end in pairwise(self.offsets):
            self.path += map(int, tagger.tag(self.features.numbers[start:end].astype(str).tolist()))
            self.marginals += [[tagger.marginal(str(y), i) for y in range(labels)] for i in range(end - start)]

    def fit(self, **changes):
        return learn_model(LEARNER.model_copy(update=changes), self.features, self.targets, self.offsets, self.labels)


@pytest.fixture(scope="module", params=[3, 35], ids=["narrow rows", "wide rows"])
def trained(request, tmp_path_factory):
    return Trained(request.param, tmp_path_factory.mktemp("crfsuite") / "model")


def test_the_decoder_gives_crfsuites_paths_and_marginals(trained):
    scores = trained.scores.copy()
    assert decode(scores, trained.offsets, trained.transitions, np.inf, marginals=True).tolist() == trained.path
    np.testing.assert_allclose(scores, trained.marginals, atol=1e-4)


def test_the_exported_model_differs_from_crfsuite_by_rounding_alone(trained):
    model = LinearModel(trained.fit(), FIELDS, COLUMNS)
    rounding = len(LEARNER.templates) * model.scorer.scale / 2
    errors = model.scores(trained.instances)[:, : len(model.labels)] - trained.scores
    assert np.ptp(errors, axis=1).max() <= 2 * rounding
    np.testing.assert_allclose(model.probabilities(trained.instances), trained.marginals, atol=0.03)
    assert np.mean(model.tag(trained.instances) == trained.path) > 0.97


@pytest.mark.parametrize("algorithm", ["pa", "adagrad"])
def test_learners_that_shuffle_give_the_same_model_every_time(trained, algorithm):
    first, second = (trained.fit(algorithm=algorithm, parameters={"max_iterations": 3}) for _ in range(2))
    np.testing.assert_array_equal(first["rows"], second["rows"])


@pytest.mark.parametrize("algorithm", ["pa", "adagrad"])
def test_an_unknown_parameter_is_named(trained, algorithm):
    with pytest.raises(SrlError, match="epochs"):
        trained.fit(algorithm=algorithm, parameters={"epochs": 3})


def test_adagrad_finds_the_probabilities_that_crfsuite_finds():
    """Each label tends to follow the one before, so the transitions must be learned too."""
    random = np.random.default_rng(0)
    targets = (random.random(20_000) < 0.2).cumsum() % 3
    colours = np.where(random.random(len(targets)) < 0.6, targets, random.integers(0, 3, len(targets)))
    offsets = np.arange(0, len(targets) + 1, 8)
    instances = Instances(colours.reshape(-1, 1), np.arange(len(targets)).reshape(-1, 1), offsets)
    features = number_features(training_keys(compile_templates(["colour"], FIELDS, COLUMNS), instances), 1)

    def probabilities(algorithm, **parameters):
        learner = Learner(templates=("colour",), algorithm=algorithm, parameters=parameters)
        return LinearModel(learn_model(learner, features, targets, offsets, "abc"), FIELDS, COLUMNS).probabilities(
            instances
        )

    assert np.abs(probabilities("adagrad", rate=0.3, dropout=0) - probabilities("lbfgs", c2=0.01)).mean() < 0.02
