"""The schemas of Parquet files, from their footers. No task runs, so a bad column is refused before any work."""

import json
from typing import Any

from pyspark.sql import SparkSession
from pyspark.sql.types import StructType

from srl_spark.spark.storage import JVM_ERRORS


class Footers:
    def __init__(self, spark: SparkSession) -> None:
        jvm: Any = spark._jvm
        self._parquet = jvm.org.apache.parquet
        self._sources = jvm.org.apache.spark.sql.execution.datasources.parquet
        self._path = jvm.org.apache.hadoop.fs.Path
        self._conf = spark._jsc.hadoopConfiguration()
        self._read_footer = self._parquet.hadoop.ParquetFileReader.readFooter
        self._schema_only = self._parquet.format.converter.ParquetMetadataConverter.SKIP_ROW_GROUPS
        self._converter = self._sources.ParquetToSparkSchemaConverter(spark._jsparkSession.sessionState().conf())

    def signature(self, path: str) -> str | None:
        """Equal for files with the same schema; None where the footer is unreadable."""
        try:
            return str(self._footer(path).getFileMetaData().getSchema().toString())
        except JVM_ERRORS:
            return None

    def schema(self, path: str) -> tuple[StructType, list[str]]:
        """The columns that Spark can read, and the names of the others."""
        footer = self._footer(path)
        try:  # this also restores the types that only Spark's own metadata holds
            whole = self._parquet.hadoop.Footer(self._path(path), footer)
            return _to_python(self._sources.ParquetFileFormat.readSchemaFromFooter(whole, self._converter)), []
        except JVM_ERRORS:
            fields, unreadable = [], []
            for field in footer.getFileMetaData().getSchema().getFields():
                try:
                    fields += _to_python(self._converter.convert(self._parquet.schema.MessageType("", [field]))).fields
                except JVM_ERRORS:
                    unreadable.append(field.getName())
            return StructType(fields), unreadable

    def _footer(self, path: str) -> Any:
        return self._read_footer(self._conf, self._path(path), self._schema_only)


def _to_python(schema: Any) -> StructType:
    return StructType.fromJson(json.loads(schema.json()))
