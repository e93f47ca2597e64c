"""A report as plain-text tables, which read the same on a terminal and in a job's log."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from srl_spark.evaluation.counts import Counts, Share
from srl_spark.evaluation.report import CONDITIONS, Report
from srl_spark.evaluation.section import CONFUSIONS, Section

Cell = str | int | float | None


def print_report(report: Report) -> None:
    size = ", ".join(f"{count:,} {unit}" for unit, count in report.size.items())
    print(f"{report.model} on {size}", *filter(None, _tables(report)), sep="\n\n")


def _tables(report: Report) -> Iterator[str]:
    if report.sections:
        yield from _details(report.sections["predicates_given"])
    yield _table(
        ["Stage, on gold tokens", "Accuracy", "Precision", "Recall", "F1"],
        (
            [name, score.accuracy, None, None, None] if isinstance(score, Share) else [name, None, *_rates(score)]
            for name, score in report.stages.items()
        ),
    )
    # The summary comes last, where it is still on the screen.
    yield _table(
        ["Condition", "Precision", "Recall", "F1", "Perfect", "Predicates", "Rolesets", "Tokens", "Sentences"],
        (_summary(CONDITIONS[name], section) for name, section in report.sections.items()),
    )
    yield _table(
        ["Rows with srl.error", "Count"],
        ([CONDITIONS[name], section.failed_rows] for name, section in report.sections.items() if section.failed_rows),
    )
    yield _table(
        [f"Gain over {report.baseline}", "F1", "95% from", "to"],
        ([CONDITIONS[name], *difference] for name, difference in report.differences.items()),
    )


def _details(section: Section) -> Iterator[str]:
    scores = section.scores
    totals = {"V": scores.verbs, "Overall with V": scores.overall_with_verbs, "Overall": scores.overall}
    yield _counts_table("Role, predicates given", scores.roles | totals)
    yield _counts_table("Predicate type", {name: own.overall for name, own in section.by_type.items()})
    yield _table(["Spans", *map(str.title, scores.outcomes)], [["Count", *scores.outcomes.values()]])
    yield _table(["Gold role", "Labelled", "Count"], scores.confusions[:CONFUSIONS])
    if section.calibration:
        error, by_min_score = section.calibration
        rows = {f"{score:.1f}": counts for score, counts in list(by_min_score.items())[::2]}
        yield f"{_counts_table('Minimum score', rows)}\nCalibration error: {error:.3f}"


def _summary(title: str, section: Section) -> list[Cell]:
    scores = section.scores
    rolesets = scores.rolesets.accuracy if scores.rolesets.right else None
    segmentation = (section.segmentation.get(name) for name in ("tokens", "sentence_boundaries"))
    overall = [title, *_rates(scores.overall), scores.perfect.accuracy, scores.predicates.f1, rolesets]
    return [*overall, *(counts.f1 if counts else None for counts in segmentation)]


def _rates(counts: Counts) -> list[Cell]:
    return [counts.precision, counts.recall, counts.f1]


def _counts_table(title: str, rows: Mapping[str, Counts]) -> str:
    return _table(
        [title, "Right", "Excess", "Missed", "Precision", "Recall", "F1"],
        ([name, counts.right, counts.excess, counts.missed, *_rates(counts)] for name, counts in rows.items()),
    )


def _table(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> str:
    """Empty if there are no rows."""
    lines = [[f"{c:.2f}" if isinstance(c, float) else "-" if c is None else str(c) for c in row] for row in rows]
    if not lines:
        return ""
    widths = [max(map(len, column)) for column in zip(header, *lines, strict=True)]
    lines = [list(header), ["-" * width for width in widths], *lines]
    return "\n".join("  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]) for name, *cells in lines)
