"""PropBank semantic roles for large English and Chinese corpora, on Spark."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from srl_spark.errors import SrlError

if TYPE_CHECKING:
    from srl_spark.display.page import render
    from srl_spark.labeler import Labeler, load
    from srl_spark.spark import annotate, arguments, frames

__version__ = "0.1.0"
__all__ = ["Labeler", "SrlError", "annotate", "arguments", "frames", "load", "render"]
_HOMES = {"Labeler": "labeler", "load": "labeler", "render": "display.page"}


def __getattr__(name: str) -> Any:
    """Imports wait for first use, so that `load` needs no pyspark and `--help` no numba."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"srl_spark.{_HOMES.get(name, 'spark')}"), name)
