"""PropBank semantic roles for large English and Chinese corpora, on Spark."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from srl_spark.errors import SrlError

if TYPE_CHECKING:
    from srl_spark.labeler import Labeler, load
    from srl_spark.spark import annotate, arguments, frames

__all__ = ["Labeler", "SrlError", "annotate", "arguments", "frames", "load"]


def __getattr__(name: str) -> Any:
    """Imports wait for first use, so that `load` needs no pyspark and `--help` no numba."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("srl_spark.labeler" if name in ("Labeler", "load") else "srl_spark.spark"), name)
