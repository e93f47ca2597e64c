"""Tables 1 to 6 of Aziz, Rios and Specia (2011)."""

from collections.abc import Sequence
from typing import ClassVar

from srl_spark.evaluation.counts import Counts
from srl_spark.evaluation.scorer import Scores
from srl_spark.experiments.tables import Cell, Table, signed
from srl_spark.experiments.trials import Results
from srl_spark.settings import Settings

Rates = tuple[float, float, float]
_RATES = ("P", "R", "F1")
_PUBLISHED = tuple(f"Paper's {rate}" for rate in _RATES)


class Aziz(Settings):
    """The paper's figures."""

    variants: ClassVar = ("B", "B+10sim", "B+sp", "B+10sim+sp")
    in_domain: dict[str, Rates]
    out_of_domain: dict[str, Rates]
    roles: dict[str, dict[str, Rates]]

    @property
    def f1(self) -> dict[str, float]:
        return {variant: rates[2] for variant, rates in self.in_domain.items()}

    def tables(self, results: Results) -> dict[str, Table]:
        domains = zip(results.experiment.design.corpora[1:], (self.in_domain, self.out_of_domain), strict=False)
        overall = {str(number): _overall(results, number, *domain) for number, domain in enumerate(domains, start=1)}
        return overall | {
            str(n): self._by_role(results, n, variant) for n, variant in enumerate(self.variants, start=3)
        }

    def _by_role(self, results: Results, number: int, variant: str) -> Table:
        """The baseline's rates, or another variant's differences from them."""
        design, first = results.experiment.design, self.variants[0]
        condition, corpus = next(iter(design.conditions)), design.corpora[1]
        own, baseline = (_roles(results.outcomes[condition, name, corpus].scores) for name in (variant, first))
        rows = []
        for role, published in self.roles[variant].items():
            counts, before = own.get(role, Counts()), baseline.get(role, Counts())
            changes = [ours - theirs for ours, theirs in zip(_rates(counts), _rates(before), strict=True)]
            cells: list[Cell] = [*map(signed, [*changes, *published])]
            cells = [*_rates(counts), *published] if variant == first else cells
            number_in_gold = counts.right + counts.missed
            rows.append([role, number_in_gold, *(cells[:3] if number_in_gold else [None] * 3), *cells[3:]])
        subject = variant if variant == first else f"{variant} less {first}"
        caption = f"Table {number}: {subject}, by role, on {corpus} ({condition}). Overall includes V."
        return Table(caption, ["Role", "Number", *_RATES, *_PUBLISHED], rows)


def _rates(counts: Counts) -> Rates:
    return counts.precision, counts.recall, counts.f1


def _roles(scores: Scores) -> dict[str, Counts]:
    return scores.roles | {"V": scores.verbs, "Overall": scores.overall_with_verbs}


def _overall(results: Results, number: int, corpus: str, published: dict[str, Rates]) -> Table:
    rows: list[Sequence[Cell]] = []
    first = next(iter(results.experiment.design.conditions))
    for condition, variant in results.experiment.trials:
        scores = results.outcomes[condition, variant, corpus].scores
        theirs = published[variant] if condition == first and variant in published else [None] * 3
        rows.append([condition, variant, scores.overall.f1, *_rates(scores.overall_with_verbs), *theirs])
    header = ["Condition", "System", "F1 without V", *_RATES, *_PUBLISHED]
    return Table(f"Table {number}: {corpus}. P, R and F1 include V, as in the paper.", header, rows, names=2)
