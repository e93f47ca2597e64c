"""Everything that needs pyspark."""

from srl_spark.spark.labelling import annotate
from srl_spark.spark.query import arguments, frames

__all__ = ["annotate", "arguments", "frames"]
