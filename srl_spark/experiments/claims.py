"""Each claim that one variant beats another, with paired-bootstrap intervals."""

from collections.abc import Mapping
from itertools import product
from typing import NamedTuple

from srl_spark.evaluation.bootstrap import Difference, paired_bootstrap
from srl_spark.experiments.config import Design
from srl_spark.experiments.tables import Table, interval
from srl_spark.experiments.trials import Results


class Claim(NamedTuple):
    name: str
    gains: dict[tuple[str, str], Difference]
    """By condition and corpus."""
    published: float | None
    """The paper's gain in domain, if it makes this comparison."""


def measure_claims(results: Results, published_f1: Mapping[str, float]) -> list[Claim]:
    design, claims = results.experiment.design, []
    for pair in design.comparisons:
        gains = {
            (condition, corpus): paired_bootstrap(*(results.outcomes[condition, v, corpus].by_sentence for v in pair))
            for condition, corpus in product(design.conditions, design.corpora)
        }
        published = published_f1[pair[0]] - published_f1[pair[1]] if published_f1.keys() >= set(pair) else None
        claims.append(Claim(" over ".join(pair), gains, published))
    return claims


def claims_table(design: Design, claims: list[Claim]) -> Table:
    rows = [
        [
            condition,
            claim.name,
            *(interval(*claim.gains[condition, corpus]) for corpus in design.corpora),
            None if claim.published is None else f"{claim.published:+.1f}",
        ]
        for condition, claim in product(design.conditions, claims)
    ]
    header = ["Condition", "Gain of", *design.corpora, "Paper, in domain"]
    return Table("Gains in F1 without V, with 95% intervals.", header, rows, names=2)
