"""Runs a labeler on a gold corpus under every condition that the corpus allows."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Protocol

import pyarrow as pa

from srl_spark.corpora.conll import frames_to_props
from srl_spark.corpora.sentence import Frame, Sentence
from srl_spark.errors import SrlError
from srl_spark.evaluation import passages
from srl_spark.evaluation.bootstrap import Difference, paired_bootstrap
from srl_spark.evaluation.counts import Counts, Share
from srl_spark.evaluation.passages import Passage, Srl
from srl_spark.evaluation.scorer import match_frames
from srl_spark.evaluation.section import Section
from srl_spark.evaluation.stages import score_stages

CONDITIONS = {
    "predicates_given": "Tokens and predicates given",
    "tokens_given": "Tokens given",
    "sentences": "End to end, raw sentences",
    "documents": "End to end, documents",
    "run_on_documents": "End to end, no line breaks",
}


class System(Protocol):
    """What evaluation needs of a labeler."""

    def label_arrow(self, texts: pa.Array, /) -> pa.StructArray: ...
    def label_token_lists(self, words: list[list[str]], predicates: list[list[int]] | None, /) -> pa.StructArray: ...
    def analyse(self, words: list[list[str]], /) -> list[Sentence]: ...


@dataclass(frozen=True)
class Report:
    model: str
    gold: Sequence[Sentence]
    predicted: list[list[Frame]]
    """Each sentence's frames with tokens and predicates given."""
    sections: dict[str, Section]
    """Under the names of `CONDITIONS`; empty for a corpus without roles."""
    stages: dict[str, Counts | Share] = field(default_factory=dict)
    baseline: str | None = None
    differences: dict[str, Difference] = field(default_factory=dict)

    @property
    def size(self) -> dict[str, int]:
        return {
            "sentences": len(self.gold),
            "words": sum(len(sentence.words) for sentence in self.gold),
            "predicates": sum(len(sentence.frames) for sentence in self.gold),
        }

    def against(self, baseline: "Report") -> "Report":
        """This report, with its gain over a report on the same sentences."""
        differences = {
            name: paired_bootstrap(section.by_sentence, baseline.sections[name].by_sentence)
            for name, section in self.sections.items()
            if name in baseline.sections
        }
        return replace(self, baseline=baseline.model, differences=differences)

    def to_json(self) -> dict[str, Any]:
        result = {
            "model": self.model,
            "gold": self.size,
            **{name: section.to_json() for name, section in self.sections.items()},
            "stages": {name: score.to_json() for name, score in self.stages.items()},
        }
        if self.baseline is not None:
            gains = {
                name: {k: round(v, 2) for k, v in gain._asdict().items()} for name, gain in self.differences.items()
            }
            result["against"] = {"model": self.baseline, **gains}
        return result

    def write_json(self, path: Path) -> None:
        _write(path, json.dumps(self.to_json(), indent=2, ensure_ascii=False) + "\n")

    def write_props(self, folder: Path) -> None:
        """The two files that CoNLL-2005's `srl-eval.pl` compares."""
        for name, frames in (("gold", [sentence.frames for sentence in self.gold]), ("predicted", self.predicted)):
            _write(folder / f"{name}.props", "".join(map(frames_to_props, self.gold, frames)))


def _write(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise SrlError(f"Cannot write {path}: {error.strerror}. Choose another path.") from None


def evaluate_frames(name: str, gold: Sequence[Sentence], predicted: list[list[Frame]]) -> Report:
    """The report of a system that is known only by its frames on the gold tokens."""
    return Report(name, gold, predicted, {"predicates_given": Section.of(match_frames(gold, predicted), False)})


def evaluate(labeler: System, gold: Sequence[Sentence]) -> Report:
    """Token F1 is reported if the labeler was loaded with `tokens=True`."""
    words = [sentence.words for sentence in gold]
    rows = passages.token_passages(gold)
    predicates = [[frame.predicate for frame in sentence.frames] for sentence in gold]
    given: list[Srl] = labeler.label_token_lists(words, predicates).to_pylist()
    labelled = next((srl for srl in given if not srl["error"]), None)
    if labelled is None:
        raise SrlError("The model labelled none of the gold sentences. Check that both are in the same language.")
    sections = {}
    if any(predicates):
        sections["predicates_given"] = _section(rows, given)
        sections["tokens_given"] = _section(rows, labeler.label_token_lists(words, None).to_pylist())
        for name, texts in _raw_passages(gold, labelled["language"]).items():
            sections[name] = _raw_section(labeler, texts)
    stages = score_stages(gold, labeler.analyse(words), labelled["language"])
    return Report(labelled["model"], gold, list(map(passages.srl_to_frames, rows, given)), sections, stages)


def _raw_passages(gold: Sequence[Sentence], language: str) -> dict[str, list[Passage]]:
    if not all(sentence.text for sentence in gold):
        return {}
    raw = {"sentences": passages.sentence_passages(gold)}
    if all(sentence.document for sentence in gold) and len({sentence.document for sentence in gold}) < len(gold):
        space = "" if language == "zh" else " "
        raw["documents"] = passages.document_passages(gold, space, unclosed="\n\n")
        raw["run_on_documents"] = passages.document_passages(gold, space, unclosed=" ")
    return raw


def _section(rows: list[Passage], labels: list[Srl]) -> Section:
    matches = [own for row, srl in zip(rows, labels, strict=True) for own in passages.match_passage(row, srl)]
    return replace(Section.of(matches), failed_rows=sum(srl["error"] is not None for srl in labels))


def _raw_section(labeler: System, rows: list[Passage]) -> Section:
    labels = labeler.label_arrow(pa.array([row.text for row in rows], pa.string())).to_pylist()
    segmentation = {}
    if any(srl["tokens"] for srl in labels):
        segmentation["tokens"] = passages.count_tokens(rows, labels)
    if any(len(row.sentences) > 1 for row in rows):
        segmentation["sentence_boundaries"] = passages.count_boundaries(rows, labels)
    return replace(_section(rows, labels), segmentation=segmentation)
