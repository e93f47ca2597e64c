"""Formats, column types and column choices."""

import bz2
import gzip
import re
import uuid
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyspark.sql.types import LongType, MapType, StringType, StructField, StructType

from srl_spark.errors import SrlError
from srl_spark.spark.columns import merge_schemas

TEXT = "Ann sold the car."
MOMENT = datetime(1500, 1, 2, 3, 4, 5, 678000)
NANOS = 1_700_000_000_123_456_789

# Type in, value, type out. docs/inputs.md lists the changes.
TYPES = [
    *((kind, value, kind) for kind, value in [
        (pa.bool_(), True), (pa.int8(), -128), (pa.int16(), -1), (pa.int32(), 2**31 - 1), (pa.int64(), -(2**63)),
        (pa.float32(), 1.5), (pa.float64(), float("inf")), (pa.decimal128(38, 9), Decimal("1234567890.123456789")),
        (pa.decimal128(5, 2), Decimal("-1.25")), (pa.string(), "é\0😀"), (pa.binary(), b"\xff\0"),
        (pa.date32(), date(1500, 1, 2)), (pa.timestamp("us"), MOMENT), (pa.timestamp("us", "UTC"), MOMENT),
        (pa.time64("us"), time(1, 2, 3, 4)), (pa.time64("ns"), 1234), (pa.list_(pa.int32()), [1, None]),
        (pa.map_(pa.string(), pa.int64()), [("a", 1)]),
        (pa.struct([("b.c", pa.list_(pa.struct([("d", pa.string())]))), ("a", pa.date32())]), {"b.c": [{"d": "e"}]}),
    ]),
    (pa.uint8(), 255, pa.int16()),
    (pa.uint16(), 2**16 - 1, pa.int32()),
    (pa.uint32(), 2**32 - 1, pa.int64()),
    (pa.uint64(), 2**64 - 1, pa.decimal128(20, 0)),
    (pa.large_string(), "a", pa.string()),
    (pa.dictionary(pa.int8(), pa.string()), "a", pa.string()),
    (pa.json_(), "{}", pa.string()),
    (pa.large_binary(), b"a", pa.binary()),
    (pa.binary(2), b"ab", pa.binary()),
    (pa.large_list(pa.int32()), [1], pa.list_(pa.int32())),
    (pa.date64(), date(2027, 1, 2), pa.date32()),
    (pa.timestamp("ms"), MOMENT, pa.timestamp("us")),
    (pa.timestamp("ms", "Asia/Tokyo"), MOMENT, pa.timestamp("us", "UTC")),
    (pa.timestamp("ns"), NANOS, pa.int64()),
    (pa.timestamp("ns", "UTC"), NANOS, pa.int64()),
    (pa.duration("ms"), timedelta(seconds=1), pa.int64()),
    (pa.null(), None, pa.string()),
    (pa.list_(pa.null()), [], pa.list_(pa.string())),
]  # fmt: skip


def test_every_readable_parquet_type_keeps_its_value(corpus):
    columns = {f"c{index}": pa.array([value, None], kind) for index, (kind, value, _) in enumerate(TYPES)}
    corpus.add("a.parquet", [0, 1], **columns)
    corpus.run()
    table = corpus.table().sort_by("id")
    for (name, given), (kind, _, expected) in zip(columns.items(), TYPES, strict=True):
        assert table[name].combine_chunks() == given.cast(expected), kind


def test_int96_timestamps_keep_their_microseconds(corpus):
    table = pa.table({"text": [TEXT], "at": pa.array([NANOS], pa.timestamp("ns"))})
    pq.write_table(table, corpus.path("a.parquet"), use_deprecated_int96_timestamps=True)
    corpus.run()
    assert corpus.table()["at"].combine_chunks() == pa.array([NANOS // 1000], pa.timestamp("us", "UTC"))


def test_unreadable_types_are_refused_by_name_unless_left_out(corpus):
    corpus.add(
        "a.parquet",
        [1],
        half=np.array([1.5], np.float16),
        key=pa.array([uuid.uuid4().bytes], pa.uuid()),
        clock=pa.array([1], pa.time32("ms")),
        huge=pa.array([Decimal(1)], pa.decimal256(50, 0)),
    )
    with pytest.raises(SrlError, match=r"'half', 'key', 'clock', 'huge'.*--keep-columns"):
        corpus.run()
    corpus.run(keep_columns=["ID"], output_column="roles")
    assert pq.read_table(corpus.output).column_names == ["id", "srl_source", "roles", "srl_batch"]


def test_parquet_of_other_writers_and_codecs(corpus):
    pd.DataFrame({"id": [0], "text": pd.Categorical([TEXT])}).to_parquet(corpus.path("pandas.parquet"))
    pl.DataFrame({"id": [1], "text": [TEXT]}).write_parquet(corpus.path("polars.parquet"))
    duckdb.sql(f"SELECT 2::BIGINT AS id, '{TEXT}' AS Text").write_parquet(str(corpus.path("z-duckdb.parquet")))
    for key, codec in enumerate(["none", "gzip", "zstd", "lz4"], start=3):
        table = pa.table({"text": pa.array([TEXT], pa.large_string()), "id": [key]})
        pq.write_table(table, corpus.path(f"{codec}.parquet"), compression=codec, data_page_version="2.0")
    assert corpus.run().frames == 7
    assert corpus.rows("id", "text") == [(key, TEXT) for key in range(7)]


@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("DOC.body", {"doc": [{"title": "A title", "body": TEXT}], "my `odd`.name": [1]}),
        ("a.b c", {"a.b c": [["Ann", "sold", "the", "car", "."]], "a": [{"b c": "no"}]}),
    ],
)
def test_nested_dotted_and_tokenised_text_columns(corpus, name, columns):
    pq.write_table(pa.table(columns), corpus.path("a.parquet"))
    corpus.run(text_column=name)
    table = corpus.table()
    assert table.select(list(columns)).to_pydict() == columns
    assert [frame["predicate"]["start"] for frame in table["srl"][0]["frames"].as_py()] == [4]


def test_a_csv_whose_name_looks_like_a_glob_has_its_own_header(corpus):
    corpus.path("a[1].csv").write_bytes('\ufeffid,text\r\n1,"Ann\nleft."\r\n'.encode())
    corpus.path("a1.csv").write_bytes(b"text,id\nBo left.,2\n")
    assert not corpus.run(input_format="csv").files_left
    assert corpus.rows("id", "text") == [("1", "Ann\nleft."), ("2", "Bo left.")]


def test_csv_is_read_right_or_named(corpus):
    good = {
        "excel.csv": '\ufeffid,text\r\n1,"She said ""no"",\nthen left."\r\n2,C:\\new \r\n'.encode(),
        "swapped.csv.gz": gzip.compress(b"text,id\n#1 fan,003\n"),
        "pandas.csv": b",id,text\n0,4,Bo left.\n",
        "empty.csv": b"",
    }
    bad = {
        "semicolon.csv": (b"id;text\n5;a\n", "the columns are 'id;text'.*sep=;"),
        "title.csv": (b"Export of May\nid,text\n6,a\n", "the columns are 'Export of May'.*title"),
        "latin.csv": (b"id,text\n7,caf\xe9\n", "not UTF-8; its columns are 'id', 'text'.*encoding="),
        "ragged.csv": (b"id,text\n8,secret,b\n", "its columns are 'id', 'text'"),
        "unclosed.csv": (b'id,text\n10,"secret\n11,b\n', "never closed"),
        "backslash.csv": (b'id,text\n9,"a \\"secret\\" b"\n', "escape="),
    }
    for name, content in (good | {name: content for name, (content, _) in bad.items()}).items():
        corpus.path(name).write_bytes(content)
    faults = corpus.run(input_format="csv").files_left
    assert corpus.rows("id", "text") == [
        ("003", "#1 fan"),
        ("1", 'She said "no",\nthen left.'),
        ("2", "C:\\new "),
        ("4", "Bo left."),
    ]
    assert faults.keys() == bad.keys()
    for name, (_, message) in bad.items():
        assert re.search(message, faults[name]) and "secret" not in faults[name]


def test_reader_options_are_passed_on(corpus):
    corpus.path("a.csv").write_bytes("# A title\nid;text\n1;“café”\n".encode("cp1252"))
    corpus.run(input_format="csv", input_option=["sep=;", "encoding=windows-1252", "comment=#"])
    assert corpus.rows("id", "text") == [("1", "“café”")]


def test_a_wrong_separator_in_every_file_is_one_refusal(corpus, monkeypatch):
    monkeypatch.setattr("srl_spark.spark.reading._MISFITS_TO_GIVE_UP", 2)
    for number in range(3):
        corpus.path(f"{number}.csv").write_text("id;text\n1;a\n")
    with pytest.raises(SrlError, match=r"^1\.csv: .*'id;text'.*sep=;"):
        corpus.run(input_format="csv")


def test_json_lines(corpus):
    corpus.path("a.jsonl.bz2").write_bytes(bz2.compress(b'{"id": 1, "score": 0.5, "text": "Ann sold the car."}\n'))
    corpus.path("cut.jsonl").write_text('{"id": 2, "text": "a"}\n{"id": 3, "text": "secr')
    corpus.path("other.jsonl").write_text('{"id": 4, "body": "a"}\n')
    corpus.path("joined.jsonl").write_text('{"id": 5, "text": "a"}{"id": 6, "text": "b"}\n')
    faults = corpus.run(input_format="json").files_left
    assert sorted(faults) == ["cut.jsonl", "joined.jsonl", "other.jsonl"]
    assert "secr" not in faults["cut.jsonl"]
    corpus.path("cut.jsonl").write_text('{"id": 2, "score": 1, "text": "}{"}\n')
    corpus.path("other.jsonl").write_text('{"id": "four", "text": "a"}\n')
    assert "'id' is string here and bigint" in corpus.run(input_format="json").files_left["other.jsonl"]
    assert corpus.rows("id", "score", "text") == [(1, 0.5, TEXT), (2, 1.0, "}{")]


def test_plain_text_is_one_row_a_line(corpus):
    corpus.path("a.txt.gz").write_bytes(gzip.compress(f"\ufeff{TEXT}\r\n\r\nBo left.".encode()))
    corpus.path("wide.txt").write_bytes(TEXT.encode("utf-16"))
    assert list(corpus.run(input_format="text").files_left) == ["wide.txt"]
    assert corpus.rows("text") == [("",), (TEXT,), ("Bo left.",)]


def test_json_keys_in_another_letter_case_keep_their_values(corpus):
    corpus.path("a.jsonl").write_text('{"text": "a", "links": [{"rank": 0.5, "url": "u"}]}\n')
    corpus.run(input_format="json")
    corpus.path("b.jsonl").write_text('{"Text": "b", "links": [{"Rank": 1}]}\n')
    corpus.run(input_format="json")
    assert corpus.rows("text", "links") == [("a", [{"rank": 0.5, "url": "u"}]), ("b", [{"rank": 1.0, "url": None}])]


def test_a_struct_inside_a_map_may_not_change_its_fields():
    def schema(*names):
        value = StructType([StructField(name, LongType()) for name in names])
        return StructType([StructField("m", MapType(StringType(), value))])

    assert merge_schemas(schema("a", "b"), schema("a", "b"))[1] == []
    for other in schema("b", "a"), schema("a", "b", "c"):
        merged, (change,) = merge_schemas(schema("a", "b"), other)
        assert merged == schema("a", "b") and change.startswith("'m' is map<")
