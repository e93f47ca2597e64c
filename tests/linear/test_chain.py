from itertools import pairwise, product

import numpy as np
import pytest

from srl_spark.linear.chain import FORBIDDEN, decode


def random_case(seed):
    """Label 0 is always allowed, so that some path exists."""
    random = np.random.default_rng(seed)
    length, labels = random.integers(1, 6), random.integers(2, 5)
    scores = random.normal(size=(length, labels)).astype(np.float32)
    transitions = random.normal(size=(labels + 1, labels)).astype(np.float32)
    for table in (scores, transitions):
        table[:, 1:][random.random(table[:, 1:].shape) < 0.3] = FORBIDDEN
    return scores, transitions


@pytest.mark.parametrize("seed", range(40))
def test_constrained_decoding_equals_brute_force(seed):
    scores, transitions = random_case(seed)
    length, labels = scores.shape
    paths = np.array(list(product(range(labels), repeat=length)))
    totals = np.array(
        [
            sum(float(scores[i, after]) + float(transitions[before, after]) for i, (before, after) in enumerate(steps))
            for steps in (pairwise([labels, *path]) for path in paths)
        ]
    )
    weights = np.exp(totals - totals.max())
    expected = [[weights[paths[:, i] == label].sum() / weights.sum() for label in range(labels)] for i in range(length)]

    path = decode(scores, np.array([0, length]), transitions, np.inf, marginals=True)

    assert path.tolist() == paths[totals.argmax()].tolist()
    np.testing.assert_allclose(scores, expected, atol=1e-4)


@pytest.mark.parametrize("seed", range(10))
def test_the_narrowest_beam_still_obeys_the_constraints(seed):
    scores, transitions = random_case(seed)
    path = decode(scores, np.array([0, len(scores)]), transitions, 0)
    assert (scores[np.arange(len(path)), path] > FORBIDDEN).all()
    assert all(transitions[step] > FORBIDDEN for step in pairwise([len(transitions) - 1, *path]))


def test_empty_sequences_do_not_disturb_their_neighbours():
    scores = np.array([[0, 1], [1, 0]], np.float32)
    path = decode(scores, np.array([0, 0, 1, 1, 2, 2]), np.zeros((3, 2), np.float32), np.inf, marginals=True)
    assert path.tolist() == [1, 0]
