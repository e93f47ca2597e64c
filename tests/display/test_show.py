"""`srl-spark show` on a terminal."""

import re

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from rich.cells import cell_len

from srl_spark.display.survey import Choice, Survey
from srl_spark.spark.records import State, Summary


def names(printed):
    return {name for name in ("Ann", "Bo", "我", "Kim") if name in printed}


def test_counts_and_the_newest_run(show, folder):
    for name in ("_runs", "_staging"):
        (folder / name).mkdir()
    (folder / "_staging" / "half.parquet").write_text("unfinished")
    runs = Summary(run="20260101T020000000Z-aaaaaa"), Summary(run="20260102T023000000Z-bbbbbb", failure="Disk full.")
    for run in runs:
        (folder / "_runs" / f"{run.run}.json").write_text(run.model_dump_json())
    printed = " ".join(show(folder.as_uri()).split())
    assert "Rows 6 in 1 file(s) Frames 4 in 4 sentences, with 8 arguments Languages en 3, zh 1" in printed
    assert "Errors unsupported_language 1" in printed
    assert "Started 2026-01-02 02:30 UTC Result Disk full." in printed
    assert re.search("ARG0 4 ■+ sell.01 2 ■+", printed)


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ([], {"Ann", "Bo", "我", "Kim"}),
        (["--predicate", "Sell"], {"Ann", "Bo"}),
        (["--predicate", "type.01"], {"Kim"}),
        (["--predicate", "喜欢"], {"我"}),
        (["--role", "ARGM-TMP"], {"Ann"}),
        (["--role", "ARG1", "--min-score", 0.7], {"我"}),
        (["--predicate", "sell", "--min-score", 0.5], {"Ann"}),
        (["--predicate", "buy"], set()),
    ],
)
def test_filters(show, folder, flags, expected):
    assert names(show(folder, *flags)) == expected


def test_corpus_text_stays_text(show, folder):
    printed = show(folder, "--predicate", "type")
    assert "[red]$1 \\u001b[2J" in printed
    assert "\x1b" not in printed


def test_a_terminal_gets_colour(show, folder, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b[34mAnn" in show(folder)


def test_chinese_lines_up(show, folder):
    rows = show(folder, "--predicate", "喜欢").strip().splitlines()[-3:]
    assert [row.split()[-2:] for row in rows] == [["我", "0.80"], ["喜欢", "1.00"], ["小花猫", "0.70"]]
    assert len({cell_len(row) for row in rows}) == 1


def test_the_jobs_own_columns_are_found(show, tmp_path, table):
    tokens = [text and text.split(" ") for text in table["text"].to_pylist()]
    document = pa.StructArray.from_arrays([pa.array(range(6)), pa.array(tokens)], ["id", "Body"])
    pq.write_table(pa.table({"doc": document, "roles": table["srl"]}), tmp_path / "part.parquet")
    (tmp_path / "_srl").mkdir()
    state = State(settings={"text_column": "doc.body", "output_column": "roles"})
    (tmp_path / "_srl" / "state-000001.json").write_text(state.model_dump_json())
    assert "Ann, alas, sold it today." in show(tmp_path)


def test_without_the_text_the_spans_are_shown(show, tmp_path, table):
    pq.write_table(table.drop_columns("text"), tmp_path / "part.parquet")
    assert names(show(tmp_path / "part.parquet")) == {"Ann", "Bo", "我", "Kim"}


def test_reading_stops_early_and_says_so(show, folder, table):
    pq.write_table(table, folder / "srl_batch=a" / "more.parquet")
    assert "Rows 12 in 2 file(s) Rows read 6," in " ".join(show(folder, "--max-frames", 1).split())


def test_samples_come_from_every_part_of_the_output(table):
    survey = Survey(Choice(), samples=20)
    for row in range(4):
        batch = table.take([row] * 50).combine_chunks().to_batches()[0]
        survey.add(*batch.columns)
    assert len(survey.samples) == 20
    assert len({sentence.text for sentence in survey.samples}) == 4


def test_faults_name_the_remedy(show, folder, tmp_path):
    assert "There is nothing at" in show(tmp_path / "absent", code=1)
    assert "the columns are ['text', 'srl']. Label the data first" in show(folder, "--srl-column", "text", code=1)
    assert "Set --text-column" in show(folder, "--text-column", "body", code=1)
    assert "Cannot write" in show(folder, "--html", tmp_path / "absent" / "report.html", code=1)
    (tmp_path / "other").mkdir()
    assert "holds no Parquet files" in show(tmp_path / "other", code=1)
    (tmp_path / "other" / "notes.txt").write_text("not Parquet")
    assert "notes.txt" in show(tmp_path / "other", code=1)
