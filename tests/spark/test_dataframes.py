"""`annotate`, `frames`, `arguments`, the documented queries, and the task runner."""

import re
from functools import partial
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from chispa import assert_df_equality
from pyspark.sql import functions as F

import srl_spark
from srl_spark.errors import SrlError
from srl_spark.schema import SRL
from srl_spark.spark.labelling import slice_bounds
from srl_spark.spark.tasks import spark_runner

TEXTS = ["Ann sold the car. Bo bought it.", None, "", "😀 The thief was arrested."]


def test_annotate_adds_the_labelers_values_for_any_partitioning(spark):
    df = spark.createDataFrame(pa.table({"id": range(len(TEXTS)), "the.text": TEXTS}))
    expected = srl_spark.load("en", tokens=True).label_arrow(pa.array(TEXTS)).to_pylist()
    for partitions in 1, 5:
        labelled = srl_spark.annotate(df.repartition(partitions), "THE.text", "roles", "en", tokens=True)
        assert labelled.columns == ["id", "the.text", "roles"]
        assert labelled.toArrow().sort_by("id")["roles"].to_pylist() == expected


def test_annotate_refuses_before_any_work(spark):
    df = spark.range(1).withColumn("text", F.lit("a"))
    for keywords, message in [
        ({"text_column": "body"}, "the columns are 'id', 'text'"),
        ({"output_column": "ID"}, "already has a column"),
        ({"min_scor": 1}, "nearest valid one is 'min_score'"),
    ]:
        with pytest.raises(SrlError, match=message):
            srl_spark.annotate(df, **keywords)
    with pytest.raises(SrlError, match="Call annotate first"):
        srl_spark.frames(df)


def test_a_stream_is_annotated_and_flattened(spark, tmp_path):
    (tmp_path / "in").mkdir()
    for number, text in enumerate(["Ann sold the car.", "Mia has two bikes."]):
        pq.write_table(pa.table({"text": [text]}), tmp_path / f"in/{number}.parquet")
    stream = spark.readStream.schema("text string").option("maxFilesPerTrigger", 1).parquet(str(tmp_path / "in"))
    writer = srl_spark.frames(srl_spark.annotate(stream, language="en")).writeStream.format("memory")
    writer.queryName("streamed").trigger(availableNow=True).start().awaitTermination()
    rows = spark.table("streamed").select("ARG0", "predicate").collect()
    assert sorted(map(tuple, rows)) == [("Ann", "sold"), ("Mia", "has")]


@pytest.mark.parametrize("as_tokens", [False, True])
def test_slices_are_bounded_in_bytes(as_tokens):
    texts = ["skipped", "aaaa", None, "bbbb", "c" * 30, "d", "e"]
    array = pa.array([text and [text[:1], text[1:]] for text in texts] if as_tokens else texts)
    assert slice_bounds(array[1:], limit=8) == [0, 3, 4, 6]
    assert slice_bounds(array[:0]) == [0]


def test_frames_join_continuations_and_arguments_keep_the_pieces(spark):
    pieces = [("ARG1", "Prices"), ("ARGM-TMP", "today"), ("C-ARG1", "will rise"), ("ARGM-TMP", "at noon")]
    said = {"predicate": {"lemma": "say"}, "arguments": [{"role": role, "text": text} for role, text in pieces]}
    values = [{"frames": [said, {"predicate": {"lemma": "rain"}, "arguments": []}]}, {"frames": []}, {"frames": None}]
    df = spark.createDataFrame(pa.table({"my.id": [1, 2, 3], "srl": pa.array(values, SRL)}))
    expected = spark.createDataFrame(
        [(1, "say", None, "Prices will rise", "today; at noon"), (1, "rain", None, None, None)],
        "`my.id` long, lemma string, ARG0 string, ARG1 string, ARGM_TMP string",
    )
    flat = srl_spark.frames(df)
    assert_df_equality(flat.select("`my.id`", "lemma", "ARG0", "ARG1", "ARGM_TMP"), expected, ignore_nullable=True)
    assert [tuple(row) for row in srl_spark.arguments(df).select("role", "argument").collect()] == pieces
    assert not re.search("Python|Arrow", flat._jdf.queryExecution().executedPlan().toString())


def test_the_documented_queries_give_the_documented_answer(corpus, spark):
    page = (Path(__file__).parents[2] / "docs/output.md").read_text().replace("/data/corpus-srl", str(corpus.output))
    python, spark_sql, duckdb_sql, streaming = re.findall(r"```(?:python|sql)\n(.*?)```", page, re.DOTALL)
    text = re.search(r'For the text "(.*?)"', page)[1]
    answer = [tuple(re.search(r"\| buyer \|.*\n.*\n\| (.*) \|", page)[1].split(" | "))]
    corpus.add("a.parquet", [1, 2], text=[text, "Ann sold the car."])
    corpus.run()

    names = {"spark": spark}
    exec(python, names)
    assert [tuple(row) for row in names["deals"].collect()] == answer
    assert [tuple(row) for row in spark.sql(spark_sql).collect()] == answer
    assert duckdb.sql(duckdb_sql).fetchall() == answer
    exec(streaming.replace("/data/corpus", str(corpus.input)), names)
    assert names["labelled"].isStreaming and names["labelled"].columns == ["id", "text", "srl"]


def test_the_runner_keeps_the_order_and_passes_on_a_refusal(spark):
    def refuse():
        raise SrlError("One line.")

    with spark_runner("tests") as run:
        assert run("Squaring", [partial(pow, number, 2) for number in range(5)]) == [0, 1, 4, 9, 16]
        with pytest.raises(SrlError, match=r"^One line\.$"):
            run("Refusing", [refuse])
