"""From the pipeline's flat arrays to the Arrow values of `schema`."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from srl_spark import schema
from srl_spark.linear.jit import compiled
from srl_spark.roles.arguments import Arguments, head_words
from srl_spark.roles.predicates import Predicates
from srl_spark.syntax.analysis import Analysis
from srl_spark.text.batch import Batch
from srl_spark.text.characters import Text
from srl_spark.text.tokens import Tokens

_INT32, _FLOAT32 = pa.int32(), pa.float32()


class Names(NamedTuple):
    """A model's strings, by number."""

    tags: pa.Array
    rolesets: pa.Array
    roles: pa.Array


def numbers(values: np.ndarray) -> pa.Array:
    """As int32 or float32. `pa.array` would import pandas, and take several times as long on a short array."""
    kind, values = (_FLOAT32, values) if values.dtype == np.float32 else (_INT32, values.astype(np.int32, copy=False))
    return pa.Array.from_buffers(kind, len(values), [None, pa.py_buffer(np.ascontiguousarray(values))])


def struct(kind: pa.StructType, *children: pa.Array) -> pa.StructArray:
    return pa.Array.from_buffers(kind, len(children[0]), [None], children=children)


def lists(offsets: np.ndarray, items: pa.Array) -> pa.ListArray:
    return pa.ListArray.from_arrays(numbers(offsets), items)


def sentence_lists(text: Text, tokens: Tokens) -> pa.ListArray:
    starts, ends = tokens.starts[tokens.sentences[:-1]], tokens.ends[tokens.sentences[1:] - 1]
    return lists(tokens.rows, struct(schema.SENTENCE, numbers(text.offsets[starts]), numbers(text.offsets[ends])))


def token_structs(analysis: Analysis, names: Names) -> pa.StructArray:
    batch = analysis.batch
    starts, ends = numbers(batch.text.offsets[batch.starts]), numbers(batch.text.offsets[batch.ends])
    return struct(schema.TOKEN, starts, ends, analysis.lemmas, names.tags.take(numbers(analysis.tags.numbers)))


def frame_structs(
    analysis: Analysis, predicates: Predicates, arguments: Arguments, sentences: np.ndarray, names: Names
) -> pa.StructArray:
    """`sentences` gives each predicate's sentence within its row."""
    batch, lemmas, tokens = analysis.batch, analysis.lemmas, predicates.tokens
    heads = head_words(analysis, arguments)
    argument_structs = struct(
        schema.ARGUMENT,
        names.roles.take(numbers(arguments.roles)),
        *_spans(batch, arguments.starts, arguments.ends - 1),
        struct(schema.HEAD, *_spans(batch, heads, heads), lemmas.take(numbers(heads))),
        numbers(arguments.scores),
    )
    tags = names.tags.take(numbers(analysis.tags.numbers[tokens]))
    return struct(
        schema.FRAME,
        numbers(sentences),
        struct(schema.PREDICATE, *_spans(batch, tokens, tokens), lemmas.take(numbers(tokens)), tags),
        names.rolesets.take(numbers(predicates.rolesets)),
        numbers(predicates.scores),
        lists(arguments.frames.searchsorted(np.arange(len(tokens) + 1)), argument_structs),
    )


def _spans(batch: Batch, firsts: np.ndarray, lasts: np.ndarray) -> tuple[pa.Array, pa.Array, pa.Array]:
    """The original text, start and end of the tokens from `firsts` to `lasts`."""
    text, starts, ends = batch.text, batch.starts[firsts], batch.ends[lasts]
    sources, limits = text.places[starts], text.places[ends]
    size = int((limits - sources).sum(dtype=np.int64))
    if size >= 1 << 31:
        raise OverflowError("the spans' text does not fit an Arrow array")
    offsets, data = np.zeros(len(starts) + 1, np.int32), np.empty(size, np.uint8)
    _copy_spans(text.data, sources, limits, offsets, data)
    strings = pa.StringArray.from_buffers(len(starts), pa.py_buffer(offsets), pa.py_buffer(data))
    return strings, numbers(text.offsets[starts]), numbers(text.offsets[ends])


@compiled
def _copy_spans(
    source: np.ndarray, starts: np.ndarray, ends: np.ndarray, offsets: np.ndarray, data: np.ndarray
) -> None:
    size = 0
    for span in range(len(starts)):
        for place in range(starts[span], ends[span]):
            data[np.uint64(size)] = source[np.uint64(place)]
            size += 1
        offsets[span + 1] = size
