"""`srl-spark label`."""

import io
import json
import os
import subprocess
import sys

import pytest

import srl_spark
from srl_spark.cli import main
from srl_spark.corpora.conll import read_conll2005
from srl_spark.corpora.sentence import Span

TEXT = "Ann sold the car."
COMMAND = [sys.executable, "-m", "srl_spark", "label", "--language", "en"]


class Trickle(io.RawIOBase):
    """Input that arrives a byte at a time, so that every character and line end is cut in two."""

    def __init__(self, content):
        self._source = io.BytesIO(content)

    def readable(self):
        return True

    def readinto(self, buffer):
        return self._source.readinto(memoryview(buffer)[:1])


@pytest.fixture
def label(capsys, monkeypatch):
    def run(*arguments, stdin=b"", source=io.BytesIO, code=0):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(source(stdin))))
        with pytest.raises(SystemExit) as stop:
            main(["label", "--language", "en", *map(str, arguments)])
        captured = capsys.readouterr()
        assert stop.value.code == code, captured.err
        return captured

    return run


def objects(captured):
    return [json.loads(line) for line in captured.out.splitlines()]


def test_frames_are_a_table_without_colour_in_a_pipe(label):
    sentence, *rows = label(TEXT).out.strip().splitlines()
    assert sentence == TEXT
    assert [row.split()[:-1] for row in rows] == [["sell.01", "ARG0", "Ann"], ["V", "sold"], ["ARG1", "the", "car"]]


def test_each_text_goes_to_its_language(label):
    rows = objects(label(TEXT, "我喜欢猫。", "--language", "auto", "--output-format", "jsonl"))
    assert [row["srl"]["language"] for row in rows] == ["en", "zh"]
    assert rows[0] == {"text": TEXT, "srl": srl_spark.load("en").label(TEXT)}


@pytest.mark.parametrize("source", [io.BytesIO, Trickle])
def test_each_line_gives_one_line(label, source):
    stdin = "\ufeffZoë ran.\r\n\nBo\u2028left\x9b.\rNo line end".encode()
    rows = objects(label("--output-format", "jsonl", stdin=stdin, source=source))
    assert [row["text"] for row in rows] == ["Zoë ran.", "", "Bo\u2028left\x9b.", "No line end"]


def test_a_document_keeps_its_wrapped_sentences_whole(label):
    (row,) = objects(label("--input-format", "document", "--output-format", "jsonl", stdin=b"Ann sold\nthe car.\n"))
    assert row["srl"]["sentences"] == [{"start": 0, "end": 17}]


def test_given_tokens_are_kept(label):
    (row,) = objects(
        label("--input-format", "tokens", "--output-format", "allennlp", stdin=b"Ann  can't\tgo. Bo can\n")
    )
    assert row["words"] == ["Ann", "can't", "go.", "Bo", "can"]


@pytest.mark.parametrize("input_format", ["lines", "tokens"])
def test_bad_bytes_cost_one_text_and_the_exit_code(label, input_format):
    stdin = b"Bo ran\ncaf\xe9\nJo ran\n"
    captured = label("--output-format", "jsonl", "--input-format", input_format, stdin=stdin, code=1)
    codes = [row["srl"]["error"] and row["srl"]["error"]["code"] for row in objects(captured)]
    assert codes == [None, "invalid_utf8", None]
    assert "text 2: The text is not valid UTF-8" in captured.err


@pytest.mark.parametrize("output_format", ["text", "jsonl", "allennlp", "conll2005"])
def test_every_format_survives_odd_text(label, output_format):
    stdin = "\n \n\u200b\n😀\nAnn sold \x1b[2J the \u202e car\x9b\x00.\n".encode() + b"\xff"
    printed = label("--output-format", output_format, stdin=stdin, code=1).out
    assert "sold" in printed
    assert not set(printed) & set("\x1b\u202e\x9b\x00")


def test_allennlp_shape(label):
    assert objects(label("Hello! " + TEXT, "", "--output-format", "allennlp")) == [
        {
            "verbs": [
                {
                    "verb": "sold",
                    "description": "Hello ! [ARG0: Ann] [V: sold] [ARG1: the car] .",
                    "tags": ["O", "O", "B-ARG0", "B-V", "B-ARG1", "I-ARG1", "O"],
                }
            ],
            "words": ["Hello", "!", "Ann", "sold", "the", "car", "."],
        },
        {"verbs": [], "words": []},
    ]


def test_conll2005_is_read_back(label, tmp_path):
    (tmp_path / "out.conll").write_text(label("Hello! " + TEXT, "--output-format", "conll2005").out)
    greeting, sale = read_conll2005(tmp_path / "out.conll")
    assert (greeting.words, greeting.frames) == (["Hello", "!"], [])
    assert sale.words == ["Ann", "sold", "the", "car", "."]
    assert [(frame.predicate, frame.arguments) for frame in sale.frames] == [
        (1, (Span("ARG0", 0, 1), Span("ARG1", 2, 4)))
    ]


def test_flags_win_over_the_config_file(label, tmp_path):
    config = tmp_path / "label.toml"
    config.write_text('output_format = "jsonl"\npredicate_types = ["noun"]\n')
    assert objects(label(TEXT, "--config", config))[0]["srl"]["frames"] == []
    assert len(objects(label(TEXT, "--config", config, "--predicate-types", "verb"))[0]["srl"]["frames"]) == 1
    config.write_text("min_scor = 0.5\n")
    assert "the nearest valid one is 'min_score'" in label(TEXT, "--config", config, code=1).err


def test_a_stream_is_answered_line_by_line_until_the_reader_leaves():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    srl_spark.load("en", tokens=True).label(TEXT)  # fills the cache, so there must be no notice of compiling
    with subprocess.Popen([*COMMAND, "--output-format", "jsonl"], bufsize=0, **pipes) as process:
        process.stdin.write(f"{TEXT}\n".encode())
        assert json.loads(process.stdout.readline())["text"] == TEXT
        process.stdout.close()
        process.stdin.write(f"{TEXT}\n".encode())
        assert process.stderr.read() == b""


def test_first_use_says_that_it_is_compiling(tmp_path):
    empty_cache = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    with subprocess.Popen([*COMMAND, TEXT], env=empty_cache, stderr=subprocess.PIPE, text=True) as process:
        notice = process.stderr.readline()
        process.kill()
    assert notice.startswith("Compiling")


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], {"numba", "numpy", "pyarrow", "pyspark"}),
        (["--version"], {"numba", "numpy", "pyarrow", "pyspark"}),
        (["label", TEXT, "我喜欢猫。"], {"pyspark", "nltk", "pycrfsuite", "sklearn", "spacy", "matplotlib", "torch"}),
    ],
)
def test_commands_import_only_what_they_need(arguments, unwanted):
    command = [sys.executable, "-X", "importtime", "-m", "srl_spark", *arguments]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "typer" in imported
    assert not imported & unwanted
