"""Labels are written out here, so that these tests can name exact scores and need no model."""

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from srl_spark import schema
from srl_spark.cli import main

MARKUP = "</script><img src=x onerror=\"document.title='run'\"> [red]$1 \x1b[2J"


def labelled(text, lemma, predicate, language="en", **arguments):
    """A row of one frame. Each argument is `(text, score)`."""

    def span(part):
        return {"text": part, "start": text.index(part), "end": text.index(part) + len(part)}

    frame = {
        "sentence": 0,
        "predicate": span(predicate) | {"lemma": lemma},
        "roleset": f"{lemma}.01" if language == "en" else None,
        "score": 1.0,
        "arguments": [
            span(part) | {"role": role.replace("_", "-"), "score": score} for role, (part, score) in arguments.items()
        ],
    }
    sentences = [{"start": 0, "end": len(text)}]
    return {"text": text, "srl": {"language": language, "model": "m", "sentences": sentences, "frames": [frame]}}


@pytest.fixture
def table():
    rows = [
        labelled("Ann, alas, sold it today.", "sell", "sold", ARG0=("Ann", 0.9), ARGM_TMP=("today", 0.4)),
        labelled("Bo sells figs.", "sell", "sells", ARG0=("Bo", 0.3), ARG1=("figs", 0.2)),
        labelled("😀我喜欢小花猫", "喜欢", "喜欢", "zh", ARG0=("我", 0.8), ARG1=("小花猫", 0.7)),
        labelled(f"Kim typed {MARKUP}", "type", "typed", ARG0=("Kim", 0.9), ARG1=(MARKUP, 0.6)),
        {"text": None, "srl": {"sentences": [], "frames": []}},
        {"text": "Привет", "srl": {"error": {"code": "unsupported_language", "message": "No model."}}},
    ]
    return pa.Table.from_pylist(rows, pa.schema({"text": pa.string(), "srl": schema.SRL}))


@pytest.fixture
def folder(tmp_path, table):
    (tmp_path / "out" / "srl_batch=a").mkdir(parents=True)
    pq.write_table(table, tmp_path / "out" / "srl_batch=a" / "part.parquet")
    return tmp_path / "out"


@pytest.fixture
def show(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")

    def run(*arguments, code=0):
        with pytest.raises(SystemExit) as stop:
            main(["show", *map(str, arguments)])
        captured = capsys.readouterr()
        assert stop.value.code == code, captured.err
        return captured.err if code else captured.out

    return run
