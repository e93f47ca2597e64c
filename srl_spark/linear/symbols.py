"""Strings and tuples as 63-bit integers, the same in Python and in compiled code. Models depend on these values."""

from collections.abc import Iterable
from functools import reduce

import numpy as np
from numba.extending import overload, register_jitable

NOTHING = 0
"""The value of a column or field that does not apply."""
EMPTY = 0x2545F4914F6CDD1D
"""The symbol of the empty string."""
_MASK = (1 << 63) - 1


def _multiply_add(left: int, factor: int, right: int) -> int:
    return (left * factor + right) & _MASK


@overload(_multiply_add)
def _without_overflow(left, factor, right):  # type: ignore[no-untyped-def]
    """In unsigned integers: LLVM assumes that signed ones never overflow, and would drop the mask."""
    return lambda left, factor, right: np.int64(np.uint64(left) * np.uint64(factor) + np.uint64(right)) & _MASK


def combine(left: int, right: int) -> int:
    """Feature keys are sums of these, so the result must not be linear in either part."""
    mixed = _multiply_add(_multiply_add(left, 0x1F3D5B79A4C6E8B1, right), 0x5851F42D4C957F2D, 0)
    return _multiply_add(mixed ^ (mixed >> 31), 0x2127599BF4325C37, 0)


def bucket(count: int) -> int:
    """Counts up to 4 stay apart; larger ones fall into three groups."""
    return min(count, 4) + (count > 5) + (count > 9) + (count > 19)


register_jitable(combine)
register_jitable(bucket)


def symbol(text: str) -> int:
    return reduce(combine, map(ord, text), EMPTY)


def symbols(texts: Iterable[str]) -> np.ndarray:
    return np.array([symbol(text) for text in texts], np.int64)


def symbol_set(words: str) -> tuple[int, ...]:
    """For `value in SET` in compiled code."""
    return tuple(map(symbol, words.split()))
