"""Flat views of labelled rows, as native Spark expressions: no Python runs."""

from collections.abc import Sequence

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import StructType

from srl_spark.errors import SrlError
from srl_spark.spark.columns import column, find_field, list_names, refuse_taken

_MODIFIERS = ("TMP", "LOC", "MNR", "CAU", "PRP", "DIR", "EXT", "ADV", "ADJ", "DIS", "MOD", "NEG")
ROLES = (*(f"ARG{number}" for number in range(6)), *(f"ARGM-{kind}" for kind in _MODIFIERS))


def frames(df: DataFrame, srl_column: str = "srl", roles: Sequence[str] = ROLES) -> DataFrame:
    """One row a frame: the other columns of `df`, the predicate, and the text of each role, or null.

    `ARGM-TMP` becomes the column `ARGM_TMP`. A continuation follows its argument after a space, and a second
    argument with the same role after "; ".
    """
    added = _predicate_columns() | {role.replace("-", "_"): _role_text(role) for role in roles}
    return _add(_explode_frames(df, srl_column), added)


def arguments(df: DataFrame, srl_column: str = "srl") -> DataFrame:
    """One row an argument, or a piece of one (`C-ARG1`): the other columns of `df`, the predicate, the argument."""
    exploded = _explode_frames(df, srl_column).withColumn("_argument", F.explode("_frame.arguments"))
    fields = {
        "role": "role",
        "argument": "text",
        "argument_start": "start",
        "argument_end": "end",
        "head": "head.text",
        "head_lemma": "head.lemma",
        "argument_score": "score",
    }
    return _add(exploded, _predicate_columns() | {name: F.col(f"_argument.{path}") for name, path in fields.items()})


def _explode_frames(df: DataFrame, srl_column: str) -> DataFrame:
    field = find_field(df.schema, srl_column)
    if field is None or not isinstance(field.dataType, StructType) or "frames" not in field.dataType.names:
        raise SrlError(
            f"There is no column of labels {srl_column!r}; the columns are {list_names(df.columns)}. "
            "Call annotate first, or pass the right name as srl_column."
        )
    return df.withColumn("_frame", F.explode(column(field.name, "frames"))).drop(column(field.name))


def _predicate_columns() -> dict[str, Column]:
    fields = {
        "sentence_index": "sentence",
        "predicate": "predicate.text",
        "predicate_start": "predicate.start",
        "predicate_end": "predicate.end",
        "lemma": "predicate.lemma",
        "pos": "predicate.pos",
        "roleset": "roleset",
        "predicate_score": "score",
    }
    return {name: F.col(f"_frame.{path}") for name, path in fields.items()}


def _role_text(role: str) -> Column:
    def with_separator(piece: Column, index: Column) -> Column:
        return F.concat(F.when(index == 0, "").when(piece["role"] == role, "; ").otherwise(" "), piece["text"])

    pieces = F.filter("_frame.arguments", lambda argument: argument["role"].isin(role, f"C-{role}"))
    return F.nullif(F.array_join(F.transform(pieces, with_separator), ""), F.lit(""))


def _add(exploded: DataFrame, added: dict[str, Column]) -> DataFrame:
    kept = [name for name in exploded.columns if name not in ("_frame", "_argument")]
    refuse_taken(kept, added, "Rename or drop it first.")
    return exploded.select(*map(column, kept), *(value.alias(name) for name, value in added.items()))
