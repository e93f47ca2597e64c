"""Crashes, rivals, damaged files and refusals."""

import contextlib
import itertools
import json
import os
import shutil
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from srl_spark.errors import SrlError
from srl_spark.spark.lease import BusyError, hold_lease
from srl_spark.spark.output import Output
from srl_spark.spark.storage import Storage


class Crash(BaseException):
    pass


@contextlib.contextmanager
def crash_after(steps: int, atomic_rename: bool):
    """The store takes this many changes, and no more. Without atomic rename it copies file by file, as S3 does."""
    left = itertools.count(steps, -1)
    rename = Storage.rename

    def counted(action):
        def act(*arguments):
            if next(left) <= 0:
                raise Crash
            action(*arguments)

        return act

    def copy_then_delete(storage, source, target):
        folder, copied = Path(source.removeprefix("file:")), Path(target.removeprefix("file:"))
        if not folder.is_dir():
            return counted(rename)(storage, source, target)
        files = [file for file in sorted(folder.iterdir()) if not file.name.startswith(".")]
        copied.mkdir()
        for file in files:
            counted(shutil.copy)(file, copied)
        for file in files:
            counted(file.unlink)()
        return shutil.rmtree(folder)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Storage, "write", counted(Storage.write))
        patch.setattr(Storage, "delete", counted(Storage.delete))
        patch.setattr(Storage, "rename", counted(rename) if atomic_rename else copy_then_delete)
        yield


def test_a_swap_survives_a_crash_after_every_step(corpus, spark, tmp_path, monkeypatch):
    corpus.add("gone/a.parquet", [1])
    corpus.add("b.parquet", [2])
    corpus.run()
    corpus.path("gone/a.parquet").unlink()
    corpus.add("b.parquet", [3, 4])
    commits = []

    def stop_before_commit(_, batch, replaces, check_lease):
        commits.append((batch, replaces))
        raise Crash

    with monkeypatch.context() as patch, pytest.raises(Crash):
        patch.setattr(Output, "commit", stop_before_commit)
        corpus.run()
    staged = shutil.copytree(corpus.output, tmp_path / "staged")

    for atomic_rename in True, False:
        outcomes = []
        for steps in itertools.count():
            shutil.rmtree(corpus.output)
            shutil.copytree(staged, corpus.output)
            output = Output(spark, str(corpus.output))
            with crash_after(steps, atomic_rename), contextlib.suppress(Crash):
                output.commit(*commits[0], lambda: None)
                break
            assert not atomic_rename or corpus.ids() in ([1, 2], [], [1, 3, 4])
            with crash_after(steps % 4, atomic_rename), contextlib.suppress(Crash):
                output.recover()
            output.recover()
            assert len(output.batches(repair=False)) == len(corpus.batches()) == 1
            outcomes.append(corpus.ids())
        assert outcomes == [[1, 2]] * 3 + [[1, 3, 4]] * (len(outcomes) - 3)
        assert len(outcomes) > 6
    assert corpus.run().batches == []


def test_an_incomplete_batch_is_set_aside_and_labelled_again(corpus):
    corpus.add("a.parquet", range(10))
    corpus.run()
    next(corpus.batches()[0].glob("*.parquet")).unlink()
    corpus.run()
    assert corpus.ids() == list(range(10))
    assert len(list(corpus.output.glob("_damaged/*/_manifest.json"))) == 1


def test_damaged_files_are_named_and_left_for_the_next_run(corpus):
    corpus.add("good.parquet", [1])
    whole = corpus.add("cut.parquet", [2]).read_bytes()
    corpus.path("cut.parquet").write_bytes(whole[:-20])
    corpus.path("empty.parquet").touch()
    corpus.path("pages.parquet").write_bytes(whole[:4] + b"\xff" * 40 + whole[44:])
    summary = corpus.run()
    assert (summary.exit_code, sorted(summary.files_left)) == (3, ["cut.parquet", "empty.parquet", "pages.parquet"])
    assert corpus.ids() == [1]
    for key, name in enumerate(sorted(summary.files_left), start=2):
        corpus.add(name, [key])
    assert corpus.run().exit_code == 0
    assert corpus.ids() == [1, 2, 3, 4]


def test_too_many_internal_errors_commit_nothing_further(corpus, spark):
    # Workers import a broadcast's class by name.
    spark.sparkContext.addPyFile(str(Path(__file__).with_name("failing_kit.py")))
    from failing_kit import FailingKit

    corpus.add("a.parquet", [1, 2])
    corpus.add("b.parquet", [3, 4], text=["fail", "Bo left."])
    corpus.add("c.parquet", [5])
    with pytest.raises(SrlError, match="1 of 4 rows") as refusal:
        corpus.run(FailingKit(corpus.kit), batch_files=1)
    assert refusal.value.exit_code == 5
    assert corpus.ids() == [1, 2]
    assert json.loads(next(corpus.output.glob("_runs/*.json")).read_text())["exit_code"] == 5
    assert corpus.run(FailingKit(corpus.kit), max_error_rate=0.5).errors == {"internal": 1}
    assert corpus.ids() == [1, 2, 3, 4, 5]


def test_a_live_run_keeps_others_out_and_a_dead_one_does_not(corpus, spark):
    with Output(spark, str(corpus.output)).lease("rival", 3) as check:
        with pytest.raises(BusyError, match="Run rival on"):
            corpus.run()
        check()
    dead = corpus.output / "_srl/lease/dead@another-host@1"
    dead.touch()
    assert corpus.run().exit_code == 0
    assert not dead.exists()


def test_the_lease_is_taken_under_a_path_that_hadoop_spells_otherwise(spark, tmp_path):
    """As under s3a://bucket/, whose last slash is doubled."""
    with hold_lease(Storage(spark, str(tmp_path)), f"{tmp_path}//lease", "run", 60) as check:
        check()


def test_a_run_that_lost_its_lease_commits_nothing(corpus, monkeypatch):
    parts = Output.parts

    def lose_lease(output, folder):
        shutil.rmtree(corpus.output / "_srl/lease", ignore_errors=True)
        (corpus.output / "_srl/lease").mkdir()
        (corpus.output / "_srl/lease/rival@another-host@60").touch()
        return parts(output, folder)

    monkeypatch.setattr(Output, "parts", lose_lease)
    corpus.add("a.parquet", [1])
    with pytest.raises(BusyError, match="lost its lease"):
        corpus.run()
    assert corpus.batches() == []


@pytest.mark.parametrize("name", ["part-0.parquet", "_staging/theirs", "srl_batch=1/a.parquet"])
def test_someone_elses_output_is_refused_untouched(corpus, name):
    theirs = corpus.output / name
    theirs.parent.mkdir(parents=True)
    theirs.write_text("theirs")
    before = sorted(corpus.output.rglob("*"))
    with pytest.raises(SrlError, match="did not write"):
        corpus.run()
    assert sorted(corpus.output.rglob("*")) == before


def test_an_output_inside_the_input_is_refused_even_through_a_link(corpus, tmp_path):
    (tmp_path / "link").symlink_to(corpus.input)
    for output in corpus.input, corpus.input / "_out", tmp_path / "link/out":
        with pytest.raises(SrlError, match="inside"):
            corpus.run(output=str(output))
    assert list(corpus.input.iterdir()) == []


def test_a_newer_format_is_refused(corpus):
    corpus.run()
    (corpus.output / "_srl/state-000009.json").write_text('{"format_version": 2}')
    with pytest.raises(SrlError, match="format 2"):
        corpus.run()


@pytest.mark.parametrize("marker", ["_delta_log/0.json", "table/metadata/v1.metadata.json"])
def test_table_formats_are_refused(corpus, marker):
    corpus.path(marker).touch()
    with pytest.raises(SrlError, match=r"(Delta|Iceberg) table.*annotate\(df\)"):
        corpus.run()


@pytest.mark.parametrize(
    ("columns", "settings", "message"),
    [
        ({}, {"input": "/no/such/folder"}, "There is nothing at /no/such/folder"),
        ({}, {"input": "nosuch://bucket/a"}, "Cannot reach.*connector"),
        ({}, {"text_column": "body"}, "no text column 'body'; the columns are 'id', 'text'.*--text-column"),
        ({}, {"text_column": "id"}, "'id' is bigint, not string"),
        ({}, {"keep_columns": ["id,url"]}, "no column 'url'"),
        ({"SRL": [1]}, {}, "already has a column 'srl'.*--output-column"),
        ({"srl_source": [1]}, {}, "already has a column 'srl_source'"),
        ({"ID": [1]}, {}, "differ only in letter case"),
    ],
)
def test_a_wrong_command_is_refused_in_one_line_before_any_task(corpus, spark, columns, settings, message):
    corpus.add("a.parquet", [1], **columns)
    spark.sparkContext.setJobGroup(message, "a refused run")
    with pytest.raises(SrlError, match=message) as refusal:
        corpus.run(**settings)
    assert "\n" not in str(refusal.value)
    assert spark.sparkContext.statusTracker().getJobIdsForGroup(message) == []


def test_a_row_of_invalid_utf8_keeps_its_bytes_and_spares_its_neighbours(corpus):
    texts = [b"Ann sold the car.", b"caf\xe9", b"", None]
    corpus.add("a.parquet", range(4), text=pa.array(texts).view(pa.string()))
    summary = corpus.run()
    assert (summary.errors, summary.frames) == ({"invalid_utf8": 1}, 1)
    table = pq.read_table(corpus.output).sort_by("id")
    assert table["text"].cast(pa.binary()).to_pylist() == texts


def test_a_name_that_java_cannot_list_is_refused(corpus):
    corpus.path(os.fsdecode(b"caf\xe9.txt")).touch()
    with pytest.raises(SrlError, match=r"caf.xe9\.txt.*LC_ALL"):
        corpus.run()
    assert corpus.run(include="*.parquet").exit_code == 0


def test_a_link_to_another_part_of_the_input_is_refused(corpus):
    corpus.path("latest").symlink_to(corpus.add("dt=1/a.parquet", [1]).parent)
    with pytest.raises(SrlError, match=r"'dt=1/a.parquet' and 'latest/a.parquet'.*stored twice"):
        corpus.run()


def test_a_first_batch_that_does_not_fit_holds_up_no_other(corpus):
    corpus.add("a.parquet", [1], text=[1])
    corpus.add("b.parquet", [2])
    assert list(corpus.run(batch_files=1).files_left) == ["a.parquet"]
    assert corpus.ids() == [2]
