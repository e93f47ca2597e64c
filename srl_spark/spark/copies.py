"""Whether a vanished file's rows live on in other input files, as they do after a compaction."""

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.types import StructType

from srl_spark.job_settings import JobSettings
from srl_spark.spark.columns import column, find_field, stack
from srl_spark.spark.listing import InputFile
from srl_spark.spark.output import Output
from srl_spark.spark.reading import SOURCE, Reader
from srl_spark.spark.records import Manifest, known_columns


def copied_sources(
    spark: SparkSession,
    settings: JobSettings,
    output: Output,
    batches: list[Manifest],
    sources: set[str],
    files: list[InputFile],
) -> set[str]:
    """Those of `sources` that have stored rows, all of which are in `files` too."""
    reader = Reader(spark, settings, known_columns(batches))
    groups = [group for group in reader.admit(files, scan=True) if group.schema]
    if not groups:
        return set()
    stored = stack(output.rows_of(batch, own) for batch in batches if (own := sorted(sources & batch.inputs.keys())))
    present = reader.read(groups)
    shared = StructType([field for field in reader.columns if find_field(stored.schema, field.name)])
    found = _digests(present, shared).select("digest", F.lit(True).alias("found")).distinct()
    by_source = _digests(stored, shared).join(found, "digest", "left").groupBy(SOURCE)
    verdicts = by_source.agg(F.every(F.isnotnull("found"))).collect()
    return {source for source, is_copied in verdicts if is_copied}


def _digests(rows: DataFrame, columns: StructType) -> DataFrame:
    # As strings, because Spark does not hash maps.
    values = (column(name).cast("string") for name in columns.names)
    return rows.select(SOURCE, F.xxhash64(*values).alias("digest"))
