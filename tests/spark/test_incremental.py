"""Night after night on a corpus that changes."""

import json
import os
import shutil
from types import SimpleNamespace

import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from srl_spark.errors import SrlError
from srl_spark.labeler import Kit
from srl_spark.settings import LabelSettings
from srl_spark.spark.output import Output


def test_a_run_labels_only_what_is_new_and_every_reader_agrees(corpus, spark):
    corpus.add("a.parquet", [1, 2])
    corpus.add("b.parquet", [3], text=pa.array([None], pa.string()))
    first = corpus.run(batch_files=1)
    assert (first.exit_code, first.files, first.rows, first.frames, len(first.batches)) == (0, 2, 3, 2, 2)
    assert first.languages["en"] == 2
    assert json.loads((corpus.output / f"_runs/{first.run}.json").read_text()) == first.model_dump()

    spark.sparkContext.setJobGroup("idle", "a night with nothing new")
    assert corpus.run().batches == []
    assert spark.sparkContext.statusTracker().getJobIdsForGroup("idle") == []

    os.utime(corpus.add("late.parquet", [4]), (1, 1))
    corpus.input = corpus.input.rename(corpus.input.with_name("moved"))
    assert corpus.run().files == 1

    shutil.copytree(corpus.batches()[0], corpus.output / "_staging/unfinished")
    parts = f"{corpus.output}/srl_batch=*/*.parquet"
    assert sorted(row.id for row in spark.read.parquet(str(corpus.output)).collect()) == [1, 2, 3, 4]
    assert sorted(pq.read_table(corpus.output)["id"].to_pylist()) == [1, 2, 3, 4]
    assert sorted(duckdb.read_parquet(parts).to_arrow_table()["id"].to_pylist()) == [1, 2, 3, 4]
    assert sorted(pl.read_parquet(parts)["id"]) == [1, 2, 3, 4]


def test_a_changed_file_is_replaced_and_a_deleted_one_stays(corpus, capsys):
    for name, ids in ("changed", [1]), ("deleted", [2]), ("same", [3]), ("broken", [4]):
        corpus.add(f"old/{name}.parquet", ids)
    corpus.run()
    corpus.add("old/changed.parquet", [10, 11])
    corpus.path("old/deleted.parquet").unlink()
    corpus.path("old/broken.parquet").write_bytes(b"PAR1 half an upload")
    corpus.add("new/a.parquet", [5])

    before = sorted(corpus.output.rglob("*"))
    corpus.run(dry_run=True)
    listed = capsys.readouterr().out.splitlines()
    assert {"changed old/changed.parquet", "new new/a.parquet", "missing old/deleted.parquet"} < set(listed)
    assert sorted(corpus.output.rglob("*")) == before

    summary = corpus.run()
    assert (summary.rows, summary.files_missing) == (3, ["old/deleted.parquet"])
    assert (summary.exit_code, list(summary.files_left)) == (3, ["old/broken.parquet"])
    assert corpus.ids() == [2, 3, 4, 5, 10, 11]


def test_a_folder_that_lost_and_gained_files_needs_a_decision(corpus):
    for name, ids in ("compacted/a", [1]), ("compacted/b", [2]), ("expired/a", [3]), ("rolling/a", [4]):
        corpus.add(f"{name}.parquet", ids)
    corpus.run()
    shutil.rmtree(corpus.input)
    corpus.add("compacted/ab.parquet", [1, 2])
    with pytest.raises(SrlError, match=r"'compacted'.*--on-missing"):
        corpus.run()
    assert corpus.run(on_missing="drop").files_dropped == ["compacted/a.parquet", "compacted/b.parquet"]
    assert corpus.ids() == [1, 2, 3, 4]

    corpus.add("rolling/b.parquet", [5])
    corpus.run(on_missing="keep")
    corpus.add("rolling/c.parquet", [6])
    corpus.run()
    assert corpus.ids() == [1, 2, 3, 4, 5, 6]

    (corpus.input / "compacted").rename(corpus.input / "renamed")
    with pytest.raises(SrlError, match="'compacted'"):
        corpus.run()


@pytest.mark.parametrize("labelled_first", [True, False])
def test_rows_that_were_merged_into_a_known_file_are_not_stored_twice(corpus, spark, labelled_first):
    def add(name, ids):
        return corpus.add(name, ids, tags=pa.array([[("k", n)] for n in ids], pa.map_(pa.string(), pa.int64())))

    for name, ids in ("merged", [1, 2]), ("deleted", [3, 7]), ("same", [4]), ("heir", [5]):
        os.utime(add(f"dt=1/{name}.parquet", ids), (1, 1))
    corpus.run(batch_files=2)
    add("dt=1/heir.parquet", [5, 1, 2, 7])
    if labelled_first:
        corpus.run()
    corpus.path("dt=1/merged.parquet").unlink()
    corpus.path("dt=1/deleted.parquet").unlink()
    with pytest.raises(SrlError, match=r"lost dt=1/merged.parquet and .*--on-missing"):
        corpus.run()
    assert corpus.run(on_missing="drop").files_dropped == ["dt=1/merged.parquet"]
    assert corpus.ids() == [1, 2, 3, 4, 5, 7, 7]

    spark.sparkContext.setJobGroup(group := f"compared {labelled_first}", "no second comparison")
    assert corpus.run().files_missing == ["dt=1/deleted.parquet"]
    assert spark.sparkContext.statusTracker().getJobIdsForGroup(group) == []


def test_a_new_model_goes_on_and_new_settings_need_relabel(corpus):
    corpus.add("a/gone.parquet", [1])
    corpus.add("a/stays.parquet", [2])
    corpus.run()
    corpus.path("a/gone.parquet").unlink()
    corpus.add("b/new.parquet", [3])
    upgraded = SimpleNamespace(model_ids={"en": "en-next"}, fingerprint=corpus.kit.fingerprint, open=corpus.kit.open)
    summary = corpus.run(upgraded)
    assert summary.files_by_models == {corpus.kit.model_ids["en"]: 2, "en-next": 1}

    with_tokens = Kit.gather(["en"], LabelSettings(tokens=True))
    with pytest.raises(SrlError, match=r"tokens = False.*--relabel"):
        corpus.run(with_tokens)
    with pytest.raises(SrlError, match=r"output_column.*new output folder"):
        corpus.run(output_column="roles", relabel=True)
    summary = corpus.run(with_tokens, relabel=True)
    assert (summary.files, summary.files_outdated) == (2, 1)
    assert [(key, bool(srl["tokens"])) for key, srl in corpus.rows("id", "srl")] == [(1, False), (2, True), (3, True)]
    assert corpus.run(with_tokens).batches == corpus.run(with_tokens, relabel=True).batches == []


def test_columns_may_appear_but_not_change_their_type(corpus, spark):
    corpus.add("a.parquet", [1], meta=[{"x": 1}], note=[None])
    corpus.run()
    corpus.add("b.parquet", [2], meta=[{"y": "new", "x": 2}], url=["u"], note=["n"])
    corpus.add("c.parquet", [3], meta=[{"x": "one"}])
    pq.write_table(pa.table({"id": [4], "body": ["renamed"]}), corpus.path("d.parquet"))
    summary = corpus.run()
    assert summary.new_columns == ["url"]
    assert "'meta.x' is string here and bigint" in summary.files_left["c.parquet"]
    assert "the columns are 'id', 'body'" in summary.files_left["d.parquet"]
    merged = spark.read.option("mergeSchema", True).parquet(str(corpus.output))
    rows = merged.select("id", "url", "note", "meta.x", "meta.y").collect()
    assert sorted(map(tuple, rows)) == [(1, None, None, 1, None), (2, "u", "n", 2, "new")]

    parts, newest = f"{corpus.output}/srl_batch=*/*.parquet", next(corpus.batches()[-1].glob("*.parquet"))
    others = [
        pq.read_table(corpus.output, schema=pq.read_schema(newest)),
        duckdb.read_parquet(parts, union_by_name=True).to_arrow_table(),
        pl.read_parquet(parts, columns=["url"], schema=pl.read_parquet_schema(newest), missing_columns="insert"),
    ]
    assert [set(pa.table(table)["url"].to_pylist()) for table in others] == [{None, "u"}] * 3


def test_partition_folders_become_strings_and_odd_names_survive(corpus):
    corpus.input = corpus.input.rename(corpus.input.with_name("in [é] 100%"))
    names = [
        "zip=00501/city=a%2Fb+c/x y+[1]{2}*%41.parquet",
        "zip=__HIVE_DEFAULT_PARTITION__/city=10:30 北京/é#?.parquet",
        "plain.parquet",
    ]
    for key, name in enumerate(names):
        corpus.add(name, [key])
    for hidden in "_SUCCESS", ".a.parquet", "_temporary/a.parquet", "a.parquet._COPYING_":
        corpus.path(hidden).write_text("not data")
    assert corpus.run().exit_code == 0
    assert corpus.rows("id", "zip", "city", "srl_source") == [
        (0, "00501", "a/b+c", names[0]),
        (1, None, "10:30 北京", names[1]),
        (2, None, None, names[2]),
    ]


def test_namesakes_in_two_roots_never_replace_each_other(corpus):
    corpus.add("a/part.parquet", [1])
    corpus.add("b/part.parquet", [2, 3])
    a, b = str(corpus.input / "a"), str(corpus.input / "b")
    with pytest.raises(SrlError, match="both known as"):
        corpus.run(input=[a, b])
    with pytest.raises(SrlError, match="stored twice"):
        corpus.run(input=[a, str(corpus.input)])
    corpus.run(input=a)
    with pytest.raises(SrlError, match="both known as"):
        corpus.run(input=b)

    corpus.path("b/README").write_text("not data")
    assert corpus.run(input=f"{corpus.input}/{{a,b}}", include="*.parquet", on_missing="drop").exit_code == 0
    assert corpus.rows("id", "srl_source") == [(1, "a/part.parquet"), (2, "b/part.parquet"), (3, "b/part.parquet")]


def test_output_is_the_same_for_any_batching(corpus, kit):
    texts = [f"Ann sold {count} cars to Bo. " * count + "Then she left." for count in range(30)]
    for start in range(0, 30, 10):
        corpus.add(f"{start}.parquet", range(start, start + 10), text=texts[start : start + 10])
    expected = list(enumerate(kit.open().label_arrow(pa.array(texts)).to_pylist()))
    for batch_mb, batches in (1, 1), (1e-6, 3):
        corpus.output = corpus.output.with_name(f"out-{batches}")
        assert len(corpus.run(batch_mb=batch_mb).batches) == batches
        assert corpus.rows("id", "srl") == expected


def test_a_folder_overwritten_with_the_same_names_needs_a_decision(corpus, monkeypatch):
    corpus.add("part-0.parquet", [1])
    corpus.add("part-1.parquet", [2])
    corpus.add("part-2.parquet", [3])
    corpus.run(batch_files=2)
    corpus.path("part-1.parquet").unlink()
    corpus.path("part-2.parquet").unlink()
    corpus.add("part-0.parquet", [1, 2, 30])
    with pytest.raises(SrlError, match=r"lost part-1.parquet.*--on-missing"):
        corpus.run()

    commit = Output.commit

    def commit_and_die(*arguments):
        commit(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Output, "commit", commit_and_die)
        corpus.run(on_missing="drop")
    assert corpus.run().files_dropped == ["part-2.parquet"]
    assert corpus.ids() == [1, 2, 30]


def test_a_corpus_may_move_off_a_store_that_is_no_more(corpus):
    corpus.add("a.parquet", [1])
    corpus.run()
    manifest = corpus.batches()[0] / "_manifest.json"
    manifest.write_text(manifest.read_text().replace(f"file:{corpus.input}", "nosuch://bucket/in"))
    corpus.add("a.parquet", [1, 2])
    corpus.run()
    assert corpus.ids() == [1, 2]


def test_the_top_of_a_store_may_be_the_input(corpus, spark):
    corpus.add("a.parquet", [1])
    hadoop = spark._jsc.hadoopConfiguration()
    hadoop.set("fs.viewfs.mounttable.bucket.link./data", corpus.input.as_uri())
    hadoop.set("fs.viewfs.mount.links.as.symlinks", "false")
    with pytest.raises(SrlError, match="inside"):
        corpus.run(input="viewfs://bucket/", output="viewfs://bucket/labels")
    assert corpus.run(input="viewfs://bucket/").files_left == {}
    assert corpus.rows("id", "srl_source") == [(1, "data/a.parquet")]
