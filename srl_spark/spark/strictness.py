"""Faults that Spark's JSON, CSV and text readers pass over even when strict, and that would garble or drop rows."""

from collections.abc import Callable, Mapping

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import StringType

from srl_spark.spark.columns import column


def find_fault(
    kind: str, options: Mapping[str, str], df: DataFrame, text: tuple[str, ...], lines: Callable[[], DataFrame]
) -> str | None:
    """Parse every row of `df`. `lines` gives the same files as plain text; `options` are the user's."""
    strings = F.concat_ws("", *(column(field.name) for field in df.schema if isinstance(field.dataType, StringType)))
    # Java reads a byte that is not UTF-8 as U+FFFD, and UTF-16 has a zero beside every ASCII letter.
    sign = strings.rlike(r"\x00[^\x00]\x00") if kind == "text" else strings.contains("\ufffd")
    files = _by_file(df, texts=F.count(column(*text)), garbled=F.max(sign), breaks=F.max(strings.contains("\n")))
    if any(files["garbled"]) and (kind == "text" or (kind == "csv" and "encoding" not in options)):
        return "It is not UTF-8"
    if kind == "json" and len(files["texts"]) > 1 and not all(files["texts"]):
        return "One of the files may lack the text column, which only shows when it is read alone"

    line = F.col("value")
    is_wide = options.get("encoding", "").upper().startswith(("UTF-16", "UTF-32"))
    if kind == "csv" and any(files["breaks"]) and not is_wide and not options.keys() & {"quote", "escape"}:
        quotes = F.octet_length(line) - F.octet_length(F.replace(line, F.lit('"')))
        if any(_by_file(lines(), odd=F.sum(quotes) % 2)["odd"]):
            return "A quote is never closed, which would run the rows after it together (set quote= if none quotes)"
    if kind == "json" and not is_wide and not options.keys() & {"multiline", "linesep"}:
        # Spark reads a line's first object only. In brackets, a line of one value is a valid array.
        crowded = line.rlike(r"\}\s*\{") & F.json_array_length(F.concat(F.lit("["), line, F.lit("]"))).isNull()
        if any(_by_file(lines(), crowded=F.max(crowded))["crowded"]):
            return "A line holds several objects"
    return None


def _by_file(df: DataFrame, **measures: Column) -> dict[str, list[int]]:
    """Each measure's value for every file that has rows."""
    files = df.groupBy(df.metadataColumn("_metadata")["file_path"])
    rows = files.agg(*(measure.alias(name) for name, measure in measures.items())).collect()
    return {name: [row[name] for row in rows] for name in measures}
