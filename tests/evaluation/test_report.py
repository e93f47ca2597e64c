import json
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pyarrow as pa
import pytest

from srl_spark import schema
from srl_spark.cli import main
from srl_spark.corpora.conll import read_props
from srl_spark.corpora.sentence import Frame, Sentence, Span
from srl_spark.evaluation.counts import Counts, Share
from srl_spark.evaluation.passages import document_passages
from srl_spark.evaluation.printing import print_report
from srl_spark.evaluation.report import evaluate

SAMPLES = Path(__file__).parents[1] / "corpora" / "samples"


def gold_sentence(text: str, tags: str, *frames: Frame) -> Sentence:
    return Sentence(re.findall(r"\w+|\.", text), document="note", text=text, tags=tags.split(), frames=list(frames))


GOLD = [
    gold_sentence("Ann walked home.", "NNP VBD NN .", Frame(1, "walk.01", (Span("ARG0", 0, 1), Span("ARG1", 2, 3)))),
    gold_sentence("Our red sale", "PRP$ JJ NN", Frame(2, "sell.01", (Span("ARG0", 0, 1),))),
    gold_sentence("Bo smiled", "NNP VBD", Frame(1, "smile.01", (Span("ARG0", 0, 1),))),
]


@dataclass
class Neighbours:
    """Splits at spaces. Words in -ed are predicates, the word before is ARG0 and the word after ARG1."""

    first_role: str = "ARG0"

    def label_arrow(self, texts: pa.Array) -> pa.StructArray:
        return pa.array([self._label(text, None) for text in texts.to_pylist()], schema.SRL)

    def label_token_lists(self, sentences: list[list[str]], predicates: list[list[int]] | None) -> pa.StructArray:
        given = predicates or [None] * len(sentences)
        return pa.array(list(map(self._label, map(" ".join, sentences), given)), schema.SRL)

    def analyse(self, sentences: list[list[str]]) -> list[Sentence]:
        return [
            Sentence(words, tags=["NNP"] * len(words), entities=[Span("PERSON", 0, 1), Span("DATE", 1, 2)])
            for words in sentences
        ]

    def _label(self, text: str, predicates: list[int] | None) -> dict[str, Any]:
        def find(pattern: str) -> list[dict[str, Any]]:
            return [{"text": m[0], "start": m.start(), "end": m.end()} for m in re.finditer(pattern, text)]

        words = find(r"\S+")
        frames = [
            {
                "predicate": word,
                "roleset": word["text"].removesuffix("ed") + ".01",
                "arguments": [
                    {"role": role, "score": 0.75, **words[place]}
                    for role, place in ((self.first_role, position - 1), ("ARG1", position + 1))
                    if 0 <= place < len(words)
                ],
            }
            for position, word in enumerate(words)
            if (word["text"].endswith("ed") if predicates is None else position in predicates)
        ]
        sentences = find(r"\w[^.\n]*\.?")
        return {"language": "en", "model": self.first_role, "sentences": sentences, "tokens": words, "frames": frames}


def test_each_condition_pays_for_its_own_errors() -> None:
    sections = evaluate(Neighbours(), GOLD).sections
    assert sections["predicates_given"].scores.overall == Counts(3, 1, 1)
    # "red" is a spurious predicate and "sale" a missed one: all their arguments count.
    assert sections["tokens_given"].scores.overall == Counts(3, 2, 1)
    assert sections["tokens_given"].scores.predicates == Counts(2, 1, 1)
    # From raw text "home." is one token, so its span is wrong.
    assert sections["sentences"].scores.overall == Counts(2, 3, 2)
    assert sections["sentences"].segmentation == {"tokens": Counts(7, 1, 2)}
    assert sections["documents"].by_sentence == [Counts(1, 1, 1), Counts(0, 2, 1), Counts(1)]
    assert sections["documents"].segmentation["sentence_boundaries"] == Counts(2)
    assert sections["run_on_documents"].segmentation["sentence_boundaries"] == Counts(1, 0, 1)


def test_spurious_predicates_are_free_where_gold_marks_only_some() -> None:
    sections = evaluate(Neighbours(), [replace(sentence, all_predicates=False) for sentence in GOLD]).sections
    assert sections["tokens_given"].scores.overall == Counts(3, 0, 1)


def test_a_blank_line_follows_only_a_sentence_without_a_full_stop() -> None:
    assert document_passages(GOLD, " ", "\n\n")[0].text == "Ann walked home. Our red sale\n\nBo smiled"


def test_stages_are_scored_on_the_layers_and_entity_types_that_gold_has() -> None:
    report = evaluate(Neighbours(), [replace(GOLD[2], frames=[], entities=[Span("PERSON", 0, 1)])])
    assert report.stages == {"tags": Share(1, 2), "entities": Counts(1), "entities_person": Counts(1)}
    assert report.sections == {}


def test_the_report_prints_and_serialises(capsys: pytest.CaptureFixture[str]) -> None:
    report = evaluate(Neighbours(), GOLD).against(evaluate(Neighbours("ARG2"), GOLD))
    result = json.loads(json.dumps(report.to_json()))
    given = result["predicates_given"]
    assert given["overall"]["f1"] == 75
    assert given["calibration_error"] == 0
    assert given["rolesets"] == {"right": 1, "total": 3, "accuracy": 33.33}
    assert {name: own["overall"]["f1"] for name, own in given["by_predicate_type"].items()} == {"verb": 100, "noun": 0}
    assert result["against"]["predicates_given"]["f1"] == 50
    print_report(report)
    assert re.search(r"^Overall +3 +1 +1 +75.00 +75.00 +75.00$", capsys.readouterr().out, re.MULTILINE)


def test_props_files_read_back_as_they_were_written(tmp_path: Path) -> None:
    particles = Frame(1, None, (Span("C-V", 0, 1), Span("C-V", 2, 3)))
    report = evaluate(Neighbours(), [replace(GOLD[0], frames=[particles]), *GOLD[1:]])
    report.write_props(tmp_path)
    for name, frames in (("gold", [sentence.frames for sentence in report.gold]), ("predicted", report.predicted)):
        expected = [[replace(frame, roleset=None) for frame in own] for own in frames]
        assert read_props(tmp_path / f"{name}.props", [4, 3, 2]) == expected
    assert (tmp_path / "gold.props").read_text().endswith("-\t(A0*)\nsmile\t(V*)\n\n")


def run(*arguments: object) -> object:
    with pytest.raises(SystemExit) as stop:
        main(["evaluate", "--gold-format", "conll2005", *map(str, arguments)])
    return stop.value.code


def test_the_command_scores_another_systems_file(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(SAMPLES)
    (other := tmp_path / "other.props").write_text((SAMPLES / "wsj.props").read_text().replace("(C-A1*)", "*"))
    assert (
        run("--gold", "wsj.props", "--words", "wsj.words", "--predicted", other, "--report", tmp_path / "r.json") == 0
    )
    overall = json.loads((tmp_path / "r.json").read_text())["predicates_given"]["overall"]
    assert (overall["right"], overall["excess"], overall["missed"]) == (3, 1, 1)


def test_the_command_needs_exactly_one_system(capsys: pytest.CaptureFixture[str]) -> None:
    assert run("--gold", SAMPLES / "wsj.conll") == 1
    assert "either --model or --predicted" in capsys.readouterr().err
