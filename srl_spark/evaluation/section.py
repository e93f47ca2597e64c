"""Everything that is measured under one condition, such as raw text or given predicates."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from srl_spark.evaluation.calibration import Calibration, calibrate
from srl_spark.evaluation.counts import Counts
from srl_spark.evaluation.scorer import Match, Scores

CONFUSIONS = 10
_TYPES = {"V": "verb", "M": "verb", "N": "noun", "J": "adjective"}


@dataclass(frozen=True)
class Section:
    scores: Scores
    by_sentence: list[Counts]
    """The overall counts of each gold sentence, for the bootstrap."""
    by_type: dict[str, Scores]
    """By the first letter of the predicate's gold tag; empty for a corpus without tags."""
    calibration: Calibration | None
    segmentation: dict[str, Counts] = field(default_factory=dict)
    failed_rows: int = 0
    """Rows that got `srl.error`. Their gold arguments count as missed."""

    @staticmethod
    def of(sentences: Sequence[list[Match]], has_scores: bool = True) -> "Section":
        matches = [match for sentence in sentences for match in sentence]
        by_type = defaultdict(list)
        for match in matches:
            if match.tag:
                by_type[_TYPES.get(match.tag[0], "other")].append(match)
        return Section(
            Scores.of(matches),
            [Scores.of(sentence).overall for sentence in sentences],
            {name: Scores.of(own) for name, own in sorted(by_type.items(), key=lambda item: -len(item[1]))},
            calibrate(matches) if has_scores else None,
        )

    def to_json(self) -> dict[str, Any]:
        scores = self.scores
        confusions = [{"gold": a, "predicted": b, "count": count} for a, b, count in scores.confusions[:CONFUSIONS]]
        result = {
            **_summary(scores),
            "overall_with_verbs": scores.overall_with_verbs.to_json(),
            "roles": {role: counts.to_json() for role, counts in (scores.roles | {"V": scores.verbs}).items()},
            "outcomes": scores.outcomes,
            "confusions": confusions,
            "by_predicate_type": {name: _summary(own) for name, own in self.by_type.items()},
            **{name: counts.to_json() for name, counts in self.segmentation.items()},
            "failed_rows": self.failed_rows,
        }
        if self.calibration:
            error, by_min_score = self.calibration
            curve = [{"min_score": score, **counts.to_json()} for score, counts in by_min_score.items()]
            result |= {"calibration_error": round(error, 4), "by_min_score": curve}
        return result


def _summary(scores: Scores) -> dict[str, Any]:
    return {name: getattr(scores, name).to_json() for name in ("overall", "perfect", "predicates", "rolesets")}
