"""The job as a command."""

import os
import pty
import re
import shlex
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from srl_spark import load
from srl_spark.cli import main
from srl_spark.errors import SrlError
from srl_spark.job_settings import JobSettings
from srl_spark.settings import read_toml
from srl_spark.spark.progress import progress
from srl_spark.spark.session import check_java

CHECKOUT = Path(__file__).parents[2]


def exit_code(*arguments):
    with pytest.raises(SystemExit) as stop:
        main(["annotate", *map(str, arguments)])
    return stop.value.code


def test_the_documented_cron_line_runs_in_an_empty_environment(tmp_path):
    line = re.search(r"^30 2 \* \* \* (.*)$", (CHECKOUT / "docs/nightly.md").read_text(), re.MULTILINE)[1]
    places = {"/opt/srl-spark/.venv": sys.prefix, "/opt/srl-spark": CHECKOUT, "/data": tmp_path, "/var/log": tmp_path}
    line = re.sub("|".join(map(re.escape, places)), lambda found: shlex.quote(str(places[found[0]])), line)
    line = line.replace(" --input", " --model en --input")
    (tmp_path / "corpus").mkdir()
    pq.write_table(pa.table({"text": ["Ann sold the secret."]}), tmp_path / "corpus/北京.parquet")
    (tmp_path / "corpus/b.parquet").write_text("half a secret")
    java = {key: value for key, value in os.environ.items() if key == "JAVA_HOME"}

    code = subprocess.run(["/bin/sh", "-c", line], env=java, cwd="/", check=False).returncode
    log = (tmp_path / "srl-spark.log").read_text()
    assert code == 3, log
    assert "Left for the next run: b.parquet" in log and "Labelled 1 file(s): 1 rows, 5 words, 1 frames" in log
    assert "secret" not in log and len(log.splitlines()) < 12
    assert pq.read_table(tmp_path / "corpus-srl")["srl"][0]["frames"][0]["roleset"].as_py() == "sell.01"


def test_flags_win_over_the_config_file(corpus, tmp_path):
    corpus.add("a.parquet", [1], body=["Bo left."], url=["u"])
    config = tmp_path / "job.toml"
    config.write_text(f"input = '{corpus.input}'\ntext_column = 'body'\noutput_column = 'no'\ntokens = true")
    flags = ["--output-column", "roles", "--keep-columns", "id,url", "--model", "en", "--min-score", "0.1"]
    assert exit_code("--config", config, "--output", corpus.output, *flags) == 0
    assert corpus.table().column_names == ["id", "url", "srl_source", "roles"]
    assert len(corpus.table()["roles"][0]["tokens"]) == 3


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--model", "/no/such/model"], "/no/such/model"),
        (["--min-score", "2"], "min_score"),
        (["--language", "fr"], "'auto', 'en' or 'zh'"),
        (["--input-option", "sep"], "KEY=VALUE"),
        (["--input-option", "ignoreCorruptFiles=true"], "silently"),
    ],
)
def test_a_bad_setting_is_one_line(tmp_path, capsys, flags, message):
    assert exit_code("--input", tmp_path / "in", "--output", tmp_path / "out", *flags) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


def test_each_row_gets_its_language_and_the_user_dictionary_reaches_the_workers(corpus, tmp_path):
    texts = ["Ann sold the car.", "我喜欢猫和狗。", None, "他买书。", "Bo left."]
    corpus.add("a.parquet", range(5), text=texts)
    words = tmp_path / "words.txt"
    words.write_text("猫和狗 100000 n\n", encoding="utf-8")
    assert exit_code("--input", corpus.input, "--output", corpus.output, "--tokens", "--user-dict", words) == 0
    labels = [srl for _, srl in corpus.rows("id", "srl")]
    assert [srl["language"] for srl in labels] == ["en", "zh", None, "zh", "en"]
    assert "猫和狗" in [token["lemma"] for token in labels[1]["tokens"]]
    assert labels == load(tokens=True, user_dict=[words]).label_arrow(pa.array(texts)).to_pylist()


def test_the_shipped_config_holds_the_defaults():
    paths = {"input": "in", "output": "out"}
    assert JobSettings.of(read_toml(CHECKOUT / "conf/annotate.toml") | paths) == JobSettings.of(paths)


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "srl_spark", "annotate", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "--text-column" in result.stdout
    assert not re.search(r"\| +(pyspark|numba|pyarrow)$", result.stderr, re.MULTILINE)


def test_a_terminal_gets_a_bar_with_rate_and_time_left(monkeypatch):
    screen, terminal = pty.openpty()
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "160")
    with os.fdopen(terminal, "w") as stream, monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", stream)
        with progress("Labelling") as report:
            report(0.5, "10 words/s")
    # A terminal hands its output over in pieces, and on Linux marks the end with an error.
    shown = b""
    with suppress(OSError):
        while piece := os.read(screen, 4096):
            shown += piece
    os.close(screen)
    assert re.search(r"━.*50%.*10 words/s, 0:00:\d\d left", shown.decode())


@pytest.mark.parametrize(
    ("banner", "message"), [(None, "there is none"), ('java version "1.8.0_402"', "is Java 8"), ("", "does not run")]
)
def test_an_unfit_java_is_named_with_what_to_install(tmp_path, monkeypatch, banner, message):
    if banner is not None:
        (tmp_path / "bin").mkdir()
        (tmp_path / "bin/java").write_text(f"#!/bin/sh\necho '{banner}' >&2\n")
        (tmp_path / "bin/java").chmod(0o755)
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    with pytest.raises(SrlError, match=f"{message}.*Install Java 17"):
        check_java()
