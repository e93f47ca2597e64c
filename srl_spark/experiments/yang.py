"""Tables 1, 2 and 4 of Yang and Zong (2014)."""

from collections.abc import Sequence
from itertools import product
from typing import ClassVar

import numpy as np

from srl_spark.evaluation.bootstrap import resample
from srl_spark.evaluation.counts import Counts, percent
from srl_spark.evaluation.scorer import Scores
from srl_spark.experiments.tables import Cell, Table, interval
from srl_spark.experiments.trials import Results
from srl_spark.settings import Settings

_MODELS = ("Local", "GGM")
_PAPER = "the paper"


class Yang(Settings):
    """The paper's figures."""

    variants: ClassVar = (*_MODELS, "Base", "+WSC", "+Pred")
    error_reduction: float
    roles: dict[str, tuple[int, float, float]]
    outcomes: dict[str, tuple[int, int, int, int]]
    f1: dict[str, float]

    def tables(self, results: Results) -> dict[str, Table]:
        return {"1": self._by_role(results), "2": self._by_outcome(results), "4": self._by_variant(results)}

    def _by_role(self, results: Results) -> Table:
        design = results.experiment.design
        corpus, columns = design.corpora[1], list(product(design.conditions, _MODELS))
        rows = []
        for role, published in self.roles.items():
            counts = [_group(results.outcomes[*column, corpus].scores, role) for column in columns]
            number = counts[0].right + counts[0].missed
            rows.append([role, number, *(own.f1 if number else None for own in counts), *published])
        ours = [f"{model}, {condition}" for condition, model in columns]
        header = ["Role", "Number", *ours, *(f"Paper's {name}" for name in ("number", *_MODELS))]
        return Table(f"Table 1: F1 by role on {corpus}.", header, rows)

    def _by_outcome(self, results: Results) -> Table:
        design = results.experiment.design
        rows: list[Sequence[Cell]] = []
        for condition, corpus in product(design.conditions, design.corpora[1:]):
            local = results.outcomes[condition, "Local", corpus]
            rows.append([f"{corpus}, {condition}", "Local", *local.scores.outcomes.values(), None])
            for name, variant in (("GGM", "GGM"), ("GGM+", "+Pred")):
                ggm = results.outcomes[condition, variant, corpus]
                errors = np.column_stack((ggm.errors, local.errors))
                cut = resample(errors, lambda ours, base: percent(base - ours, base))
                rows.append([None, name, *ggm.scores.outcomes.values(), interval(*cut)])
        rows.append([_PAPER, "Local", *self.outcomes["Local"], None])
        rows.append([None, "GGM", *self.outcomes["GGM"], f"{self.error_reduction:+.1f}"])
        header = ["Corpus", "Model", "False", "Right", "Error", "Miss", "Errors cut, % (95% interval)"]
        return Table("Table 2: what became of each span.", header, rows, names=2)

    def _by_variant(self, results: Results) -> Table:
        design = results.experiment.design
        rows: list[Sequence[Cell]] = [
            [
                f"{corpus}, {condition}",
                *(results.outcomes[condition, v, corpus].scores.overall.f1 for v in design.variants),
            ]
            for condition, corpus in product(design.conditions, design.corpora[1:])
        ]
        rows.append([_PAPER, *map(self.f1.get, design.variants)])
        return Table("Table 4, with the other variants: F1.", ["Corpus", *design.variants], rows)


def _group(scores: Scores, name: str) -> Counts:
    """`ARGM` sums all adjuncts, and `all` every role."""
    members = (counts for role, counts in scores.roles.items() if name in ("all", role.partition("-")[0]))
    return sum(members, Counts())
