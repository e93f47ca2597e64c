"""Users' rows, brought to one Arrow type and checked before compiled code sees them."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from srl_spark.errors import SrlError
from srl_spark.text.characters import string_buffers
from srl_spark.text.tokens import join_tokens

MAX_CHARACTERS = 10_000_000
_BYTES, _TEXT = pa.large_binary(), pa.large_string()
_TEXT_TYPES = (pa.string(), _TEXT, pa.string_view(), pa.binary(), _BYTES, pa.binary_view(), pa.null())


class Rows(NamedTuple):
    items: pa.Array
    """`large_string` or `large_list<large_string>`, without nulls."""
    texts: pa.Array
    """The items as text."""
    sizes: np.ndarray
    """In bytes."""
    faults: dict[int, str]
    """The error code of each row that cannot be labelled, and whose content must not be read."""


def check_rows(array: pa.Array | pa.ChunkedArray) -> Rows:
    if not isinstance(array, pa.Array | pa.ChunkedArray):
        raise SrlError(f"Expected an Arrow array, not {type(array).__name__}. Wrap the texts in pyarrow.array().")
    if pa.types.is_list(array.type) or pa.types.is_large_list(array.type):
        array = array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array
        lengths = array.value_lengths().fill_null(0).to_numpy()
        offsets = np.concatenate(([0], lengths.cumsum()))
        items = pa.LargeListArray.from_arrays(offsets, _unchecked_text(array.flatten()))
        texts = join_tokens(items)
    else:
        items = texts = _unchecked_text(array)
    _, bounds = string_buffers(texts)
    sizes = bounds[1:] - bounds[:-1]
    faults = dict.fromkeys(_invalid_rows(texts, 0), "invalid_utf8")
    for row in (sizes > MAX_CHARACTERS).nonzero()[0].tolist():
        if row not in faults and pc.utf8_length(texts[row]).as_py() > MAX_CHARACTERS:
            faults[row] = "too_long"
    return Rows(items, texts, sizes, faults)


def _unchecked_text(array: pa.Array | pa.ChunkedArray) -> pa.Array:
    if pa.types.is_dictionary(array.type):
        array = array.cast(array.type.value_type)
    if array.type not in _TEXT_TYPES:
        raise SrlError(f"Cannot label values of type {array.type}. Give strings, or lists of strings as tokens.")
    if array.type != _TEXT:
        array = array.cast(_BYTES)
    array = array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array
    return (array.fill_null(b"") if array.null_count else array).view(_TEXT)


def _invalid_rows(texts: pa.Array, first: int) -> list[int]:
    try:
        texts.validate(full=True)
    except pa.ArrowInvalid:
        half = len(texts) // 2
        return _invalid_rows(texts[:half], first) + _invalid_rows(texts[half:], first + half) if half else [first]
    return []
