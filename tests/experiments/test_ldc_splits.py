"""The papers' own splits from reading to report, on Spark, over tiny corpora in the LDC's layouts."""

import re
import shutil
from pathlib import Path

import pytest

import srl_spark
from srl_spark.cli.experiments import experiments
from srl_spark.cli.train import train
from srl_spark.errors import SrlError
from srl_spark.experiments import trials
from srl_spark.experiments.report import FOLDER
from srl_spark.training.config import read_config
from srl_spark.training.corpus import read_sources

SAMPLES = Path(__file__).parents[1] / "corpora" / "samples" / "ldc"


@pytest.fixture(scope="module")
def conf(spark, tmp_path_factory):
    """A copy of conf/experiments that needs no WordNet, with the samples for a data folder."""
    folder = tmp_path_factory.mktemp("data")
    shutil.copytree(SAMPLES, folder / "ldc")
    copy = shutil.copytree(FOLDER.parent, folder / "conf") / "experiments"
    with (copy / "corpora/propbank.toml").open("a") as file:
        file.write("wordnet = false\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SRL_SPARK_DATA", str(folder))
        patch.setitem(spark.sparkContext.environment, "SRL_SPARK_DATA", str(folder))
        yield copy


def rows(text, *names):
    """The further cells of each Markdown row that starts with `names`."""
    lines = [[cell.strip() for cell in line.split("|")[1:-1]] for line in text.splitlines()]
    return [cells[len(names) :] for cells in lines if tuple(cells[: len(names)]) == names]


def roles(model, text):
    (frame,) = srl_spark.load(model).label(text)["frames"]
    return {argument["role"]: argument["text"] for argument in frame["arguments"]}


def test_the_splits_are_the_papers(conf):
    def documents(sources):
        return sorted({sentence.document for sentence in read_sources(sources)})

    english, chinese = (read_config(conf / "corpora" / name) for name in ("propbank.toml", "cpb.toml"))
    assert documents(english.train) == ["wsj_0003", "wsj_2299", "wsj_2400"]
    assert documents(chinese.train) == ["chtb_081", "chtb_899"]
    assert documents(chinese.dev) == ["chtb_041"]
    assert documents(chinese.test) == ["chtb_002", "chtb_900"]


def test_english_is_retrained_through_head_rules_with_a_second_pass(conf, tmp_path, capsys):
    (config := conf / "second.toml").write_text('base = "corpora/propbank.toml"\ncrf.second_pass = ["label[-2]"]')
    train(config, tmp_path)
    # One of the six arguments of the second test set has a role that training lacks.
    assert re.findall(r"^Overall  +(\d+) +(\d+) +(\d+)", capsys.readouterr().out, re.M) == [
        ("9", "0", "0"),
        ("5", "1", "1"),
    ]
    assert (tmp_path / "first_pass.npz").exists()
    assert roles(tmp_path, "Bo sold the boat today.") == {"ARG0": "Bo", "ARG1": "the boat", "ARGM-TMP": "today"}
    with pytest.raises(SrlError, match="not empty"):
        train(config, tmp_path)


def test_chinese_is_retrained_through_head_rules(conf, tmp_path, capsys):
    train(conf / "corpora/cpb.toml", tmp_path)
    assert re.search(r"^Overall +9 +0 +0", capsys.readouterr().out, re.M)
    assert roles(tmp_path, "他今天学习历史。") == {"ARG0": "他", "ARGM-TMP": "今天", "ARG1": "历史"}


def test_no_model_is_written_that_would_need_lesk(conf, tmp_path):
    (config := conf / "lesk.toml").write_text('base = "corpora/propbank.toml"\ncrf.senses = "lesk"')
    with pytest.raises(SrlError, match="cannot label with"):
        train(config, tmp_path)
    assert not any(tmp_path.iterdir())


def test_the_english_experiment_sets_its_figures_beside_the_papers(conf, tmp_path):
    experiments([conf / "aziz-propbank.toml"], tmp_path)
    report = (tmp_path / "aziz-propbank.md").read_text()
    assert rows(report, "all data", "B+10sim+sp") == [
        ["100.00", "100.00", "100.00", "100.00", "65.76", "57.35", "61.27"],
        ["83.33", "87.50", "87.50", "87.50", "48.57", "37.00", "42.00"],
    ]
    assert rows(report, "ARG0")[3] == ["3", "+0.00", "+0.00", "+0.00", "+8.91", "+27.22", "+20.98"]
    assert rows(report, "all data", "B+sp over B") == [[*["+0.0 (+0.0, +0.0)"] * 3, "+7.1"]]


def test_the_chinese_experiment_fills_a_page_and_resumes(conf, tmp_path, monkeypatch):
    (page := tmp_path / "page.md").write_text("Before\n<!-- table yang-cpb/2 -->\nstale\n<!-- end -->\nAfter\n")
    experiments([conf / "yang-cpb.toml"], tmp_path, page)
    filled = page.read_text()
    assert re.fullmatch(r"Before\n.*\*\*Table 2.*After\n", filled, re.S)
    assert "stale" not in filled
    assert rows(filled, "CPB test, predicted trees", "Local") == [["0", "9", "0", "0", ""]]
    assert page.with_suffix(".png").read_bytes().startswith(b"\x89PNG")

    lost, *kept = (tmp_path / "trials").iterdir()
    written = [path.stat().st_mtime_ns for path in kept]
    lost.unlink()
    experiments([conf / "yang-cpb.toml"], tmp_path, page)
    assert lost.exists()
    assert [path.stat().st_mtime_ns for path in kept] == written

    monkeypatch.delattr(trials, "train_upstream")  # a finished experiment needs none
    experiments([conf / "yang-cpb.toml"], tmp_path, page)
    assert page.read_text() == filled
