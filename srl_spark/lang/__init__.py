"""What is particular to a language, a folder each."""

from collections.abc import Mapping, Sequence

from srl_spark.lang.en import English
from srl_spark.lang.zh import Chinese
from srl_spark.linear.model import Arrays
from srl_spark.syntax.analysis import Language


def open_language(code: str, parts: Mapping[str, Arrays], user_dicts: Sequence[str] = ()) -> Language:
    """`user_dicts` holds the content of each user dictionary."""
    return Chinese(parts, user_dicts) if code == "zh" else English()
