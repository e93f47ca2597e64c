from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq
import pytest
from pyspark.sql import SparkSession

from srl_spark.job_settings import JobSettings
from srl_spark.labeler import Kit
from srl_spark.spark.job import run_job
from srl_spark.spark.records import Summary

TEXT = "Ann sold the car."


class Corpus:
    """An input folder, an output folder and the job between them."""

    def __init__(self, spark: SparkSession, folder: Path, kit: Kit) -> None:
        self.spark, self.kit = spark, kit
        self.input, self.output = folder / "in", folder / "out"
        self.input.mkdir()

    def path(self, name: str) -> Path:
        (self.input / name).parent.mkdir(parents=True, exist_ok=True)
        return self.input / name

    def add(self, name: str, ids: Sequence[int], **columns: Any) -> Path:
        pq.write_table(
            pa.table({"id": pa.array(ids, pa.int64()), "text": [TEXT] * len(ids)} | columns), self.path(name)
        )
        return self.input / name

    def run(self, kit: Kit | None = None, **given: Any) -> Summary:
        settings = JobSettings.of({"input": str(self.input), "output": str(self.output)} | given)
        return run_job(self.spark, settings, kit or self.kit)

    def batches(self) -> list[Path]:
        return sorted(self.output.glob("srl_batch=*"))

    def table(self) -> pa.Table:
        """The whole output, with the columns of every batch."""
        parts = [pq.ParquetFile(path).read() for path in ds.dataset(self.output).files]
        return pa.concat_tables(parts, promote_options="default")

    def rows(self, *columns: str) -> list[tuple[Any, ...]]:
        return sorted(zip(*self.table().select(columns).to_pydict().values(), strict=True))

    def ids(self) -> list[int]:
        return sorted(self.table()["id"].to_pylist()) if self.batches() else []


@pytest.fixture(scope="session")
def kit() -> Kit:
    return Kit.gather(["en"], JobSettings.of({"input": "-", "output": "-"}).labelling())


@pytest.fixture
def corpus(spark: SparkSession, tmp_path: Path, kit: Kit) -> Corpus:
    return Corpus(spark, tmp_path, kit)
