from itertools import pairwise, product

import numpy as np
import pytest

from srl_spark.roles.ggm_search import LEFT_OUT, Choices, search


def total(spans, gains, prior, chosen):
    """A structure's score, or minus infinity if its spans overlap or a core role stands twice."""
    taken = [
        (span, gain[role], role) for span, gain, role in zip(spans, gains, chosen, strict=True) if role != LEFT_OUT
    ]
    core = [role for _, _, role in taken if role < gains.shape[1] - 1]
    if len(set(core)) < len(core) or any(a[1] > b[0] for a, b in pairwise(sorted(span for span, _, _ in taken))):
        return -np.inf
    return sum(gain for _, gain, _ in taken) + prior[sum(1 << role for role in core)]


@pytest.mark.parametrize("core_roles", [0, 1, 3])
def test_the_search_finds_what_brute_force_finds(core_roles):
    random = np.random.default_rng(core_roles)
    sizes = random.integers(0, 6, 40)
    offsets = np.concatenate(([0], sizes.cumsum()))
    ends = np.concatenate([np.sort(random.integers(3, 11, size)) for size in sizes])
    starts = ends - random.integers(1, 4, len(ends))
    gains, priors = random.normal(0.5, 1, (len(ends), core_roles + 1)), random.normal(0, 2, (40, 1 << core_roles))
    chosen = search(Choices(starts, ends, gains, offsets, priors))
    for prior, (first, last) in zip(priors, pairwise(offsets), strict=True):
        problem = (list(zip(starts[first:last], ends[first:last], strict=True)), gains[first:last], prior)
        best = max(total(*problem, way) for way in product(range(LEFT_OUT, core_roles + 1), repeat=last - first))
        assert total(*problem, chosen[first:last]) == pytest.approx(best)


def test_any_number_of_candidates_gets_each_core_role_once():
    starts, gains = np.arange(5000), np.tile([1.0] * 6 + [-1.0], (5000, 1))
    chosen = search(Choices(starts, starts + 1, gains, np.array([0, 5000]), np.zeros((1, 64))))
    assert sorted(chosen[chosen != LEFT_OUT]) == list(range(6))
