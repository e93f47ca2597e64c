"""A DataFrame plus its labels."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark import Accumulator, AccumulatorParam, Broadcast
from pyspark.sql import DataFrame
from pyspark.sql.pandas.types import from_arrow_type
from pyspark.sql.types import StructField, StructType

from srl_spark.schema import SRL
from srl_spark.settings import LabelSettings
from srl_spark.spark.columns import column, find_text, refuse_taken, void_to_string

if TYPE_CHECKING:
    from srl_spark.labeler import Kit, Labeler

# Labels take about 25 times the bytes of their text, in the worker and again in the JVM.
SLICE_BYTES = 1 << 19

Counts = Counter[str]


class AddCounts(AccumulatorParam[Counts]):
    def zero(self, value: Counts) -> Counts:
        return Counter()

    def addInPlace(self, value1: Counts, value2: Counts) -> Counts:
        return value1 + value2


def annotate(
    df: DataFrame,
    text_column: str = "text",
    output_column: str = "srl",
    language: str = "auto",
    models: Sequence[str | Path] | None = None,
    **settings: Any,
) -> DataFrame:
    """`df`, batch or streaming, plus one column of `srl` values. `settings` are those of `LabelSettings`.

    Each partition of `df` is one task on one core, so repartition input that comes in few, large pieces.
    """
    from srl_spark.labeler import Kit  # here, so that querying and training do not pay for the import

    text = find_text(df.schema, text_column, "Pass the right name as text_column.")
    refuse_taken(df.columns, [output_column], "Pass another name as output_column.")
    kit = Kit.gather(models, LabelSettings.of({"language": language, **settings}))
    return with_labels(df, text, df.columns, output_column, df.sparkSession.sparkContext.broadcast(kit))


def with_labels(
    df: DataFrame,
    text: Sequence[str],
    keep: Sequence[str],
    output_column: str,
    kit: Broadcast[Kit],
    counts: Accumulator[Counts] | None = None,
) -> DataFrame:
    """The columns `keep` and the labels of the field at the path `text`."""

    def label(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            for start, end in pairwise(slice_bounds(batch.column(0))):
                texts, *kept = batch.slice(start, end - start).columns
                labels, words = _open(kit).label_counted(texts)
                if counts is not None:
                    counts.add(_count(labels, int(words.sum())))
                yield pa.RecordBatch.from_arrays([*kept, labels], names=[*keep, output_column])
        if counts is not None:
            counts.add(Counter(tasks=1))

    texts = column(*text)
    sent = df.select(texts.cast(void_to_string(df.select(texts).schema[0].dataType)), *map(column, keep))
    schema = StructType([*sent.schema.fields[1:], StructField(output_column, from_arrow_type(SRL))])
    # mapInArrow fails on a column name with a dot.
    return sent.toDF(*(f"c{index}" for index in range(len(schema)))).mapInArrow(label, schema)


@lru_cache(maxsize=1)
def _open(kit: Broadcast[Kit]) -> Labeler:
    """A worker keeps one object for a broadcast, from task to task."""
    return kit.value.open()


def slice_bounds(texts: pa.Array, limit: int = SLICE_BYTES) -> list[int]:
    """Row numbers that cut `texts` into slices of at most `limit` bytes, not counting each slice's last row."""
    if pa.types.is_list(texts.type) or pa.types.is_large_list(texts.type):
        starts = _byte_starts(texts.values)[texts.offsets.to_numpy()]
    else:
        starts = _byte_starts(texts)
    firsts = np.unique((starts[:-1] - starts[0]) // limit, return_index=True)[1]
    return [*firsts.tolist(), len(texts)]


def _byte_starts(strings: pa.Array) -> np.ndarray:
    sizes = pc.binary_length(strings).fill_null(0).to_numpy()
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])


def _count(labels: pa.StructArray, words: int) -> Counts:
    counts = Counter(rows=len(labels), words=words, frames=len(labels.field("frames").flatten()))
    for kind, values in ("language", labels.field("language")), ("error", pc.struct_field(labels, ["error", "code"])):
        for entry in pc.value_counts(values.drop_null()).to_pylist():
            counts[f"{kind}:{entry['values']}"] = entry["counts"]
    return counts
