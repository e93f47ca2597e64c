"""Column names and types. Names match in any letter case, as they do in Spark."""

from collections.abc import Iterable
from functools import reduce

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType, BinaryType, DataType, MapType, NullType, StringType, StructField, StructType

from srl_spark.errors import SrlError


def column(*path: str) -> Column:
    """The column or nested field with exactly these names, whatever dots or backticks they hold."""
    return F.col(".".join("`" + name.replace("`", "``") + "`" for name in path))


def stack(tables: Iterable[DataFrame]) -> DataFrame:
    """All their rows, with null in a column that one lacks."""
    return reduce(lambda upper, lower: upper.unionByName(lower, allowMissingColumns=True), tables)


def find_field(schema: StructType, name: str) -> StructField | None:
    return next((field for field in schema if field.name.lower() == name.lower()), None)


def list_names(names: Iterable[str]) -> str:
    return ", ".join(repr(name[:60]) for name in names) or "none"


def find_text(schema: StructType, name: str, remedy: str) -> tuple[str, ...]:
    """The path to the text. `doc.body` is a column of that name if there is one, and else a field of `doc`."""
    leaves = dict(_leaves(schema))
    matches = [path for path in leaves if ".".join(path).lower() == name.lower()]
    if not matches:
        raise SrlError(
            f"There is no text column {name!r}; the columns are {list_names(map('.'.join, leaves))}. {remedy}"
        )
    path = min(matches, key=len)
    match leaves[path]:
        case StringType() | BinaryType() | NullType() | ArrayType(elementType=StringType() | NullType()):
            return path
        case other:
            raise SrlError(f"Column {name!r} is {other.simpleString()}, not string or array<string>. {remedy}")


def _leaves(schema: StructType, *parents: str) -> Iterable[tuple[tuple[str, ...], DataType]]:
    for field in schema:
        if isinstance(field.dataType, StructType):
            yield from _leaves(field.dataType, *parents, field.name)
        else:
            yield (*parents, field.name), field.dataType


def refuse_taken(names: Iterable[str], wanted: Iterable[str], remedy: str) -> None:
    taken = {name.lower() for name in names}
    for name in wanted:
        if name.lower() in taken:
            raise SrlError(f"The input already has a column {name!r}. {remedy}")
        taken.add(name.lower())


def merge_schemas(known: StructType, found: StructType, parent: str = "") -> tuple[StructType, list[str]]:
    """`known` with the new fields of `found`, and a phrase for each field whose type differs. There `known` wins."""
    fields, changes = [], []
    for field in known:
        other = find_field(found, field.name) or field
        kind, changed = _merge_types(field.dataType, other.dataType, parent + field.name)
        fields.append(StructField(field.name, kind))
        changes += changed
    fields += [StructField(field.name, field.dataType) for field in found if not find_field(known, field.name)]
    return StructType(fields), changes


def _merge_types(known: DataType, found: DataType, name: str) -> tuple[DataType, list[str]]:
    if isinstance(known, NullType) or isinstance(found, NullType):
        return (found if isinstance(known, NullType) else known), []
    if isinstance(known, StructType) and isinstance(found, StructType):
        return merge_schemas(known, found, f"{name}.")
    if isinstance(known, ArrayType) and isinstance(found, ArrayType):
        element, changes = _merge_types(known.elementType, found.elementType, name)
        return ArrayType(element), changes
    if isinstance(known, MapType) and isinstance(found, MapType) and known.keyType == found.keyType:
        # Inside a map, Spark's union matches a struct's fields by position, so there they may not differ.
        shapes = {void_to_string(kind.valueType).simpleString() for kind in (known, found)}
        if len(shapes) == 1 or not all("struct<" in shape for shape in shapes):
            value, changes = _merge_types(known.valueType, found.valueType, name)
            return MapType(known.keyType, value), changes
    same = known.simpleString() == found.simpleString()
    return known, [] if same else [f"{name!r} is {found.simpleString()} here and {known.simpleString()} in other files"]


def with_known_types(found: StructType, known: StructType) -> StructType:
    """The fields of `found`, spelt as they are there, each with the type that it has in `known`."""

    def retype(kind: DataType, model: DataType) -> DataType:
        if isinstance(kind, StructType) and isinstance(model, StructType):
            return with_known_types(kind, model)
        if isinstance(kind, ArrayType) and isinstance(model, ArrayType):
            return ArrayType(retype(kind.elementType, model.elementType))
        return model

    return StructType(
        [StructField(f.name, retype(f.dataType, (find_field(known, f.name) or f).dataType)) for f in found]
    )


def void_to_string(kind: DataType) -> DataType:
    """A column of nothing but nulls has no type. Written so, Spark could not merge it with a later batch's."""
    match kind:
        case NullType():
            return StringType()
        case ArrayType():
            return ArrayType(void_to_string(kind.elementType))
        case MapType():
            return MapType(kind.keyType, void_to_string(kind.valueType))
        case StructType():
            return StructType([StructField(field.name, void_to_string(field.dataType)) for field in kind])
    return kind
