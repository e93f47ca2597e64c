"""What `srl-spark show` says about an output, the same on a terminal and on a page."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

from srl_spark.display.folder import Folder
from srl_spark.display.survey import Survey
from srl_spark.display.views import SentenceView, printable

_BARS = 10


class Bar(NamedTuple):
    name: str
    total: int
    length: float
    """As a share of the longest bar."""


class Report(NamedTuple):
    title: str
    facts: dict[str, dict[str, str]]
    """Named values under their headings."""
    roles: list[Bar]
    predicates: list[Bar]
    samples: list[SentenceView]


def make_report(title: str, folder: Folder, survey: Survey, max_frames: int) -> Report:
    for texts, labels in folder.batches():
        survey.add(texts, labels)
        if survey.frames >= max_frames:
            break
    sections = {"Output": _output_facts(folder, survey)}
    if folder.last_run:
        sections["Last run"] = _run_facts(folder.last_run)
    facts = {
        heading: {name: printable(value) for name, value in section.items() if value}
        for heading, section in sections.items()
    }
    return Report(printable(title), facts, _bars(survey.roles), _bars(survey.predicates), survey.samples)


def _output_facts(folder: Folder, survey: Survey) -> dict[str, str]:
    partial = survey.rows < folder.rows
    return {
        "Rows": f"{folder.rows:,} in {len(folder.files):,} file(s)",
        "Rows read": f"{survey.rows:,}, which the counts below cover; --max-frames reads more" if partial else "",
        "Frames": f"{survey.frames:,} in {survey.sentences:,} sentences, with {survey.roles.total():,} arguments",
        "Languages": _counted(survey.languages),
        "Models": ", ".join(sorted(survey.models)),
        "Errors": _counted(survey.errors),
    }


def _run_facts(run: Mapping[str, Any]) -> dict[str, str]:
    """`run` is the JSON of a `srl_spark.spark.records.Summary`."""
    left = [f"{source}: {fault}" for source, fault in run["files_left"].items()]
    return {
        "Started": re.sub(r"^(....)(..)(..)T(..)(..).*", r"\1-\2-\3 \4:\5 UTC", run["run"]),
        "Result": run["failure"] or "some files were left" * bool(left) or "finished",
        "Labelled": "{files:,} file(s), {rows:,} rows, {words:,} words, {frames:,} frames".format_map(run),
        "Time": "{seconds:,} s, {words_per_second:,} words/s".format_map(run),
        "Errors": _counted(run["errors"]),
        "Left": " ".join(left),
        "Missing": ", ".join(run["files_missing"]),
    }


def _counted(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in sorted(counts.items())) or "none"


def _bars(counts: Counter[str]) -> list[Bar]:
    commonest = counts.most_common(_BARS)
    return [Bar(printable(name), total, total / commonest[0][1]) for name, total in commonest]
