"""A perfect hash from keys to slots, by hash and displace. A look-up has no branch, so its cache misses overlap."""

from collections.abc import Mapping
from typing import NamedTuple, Self

import numpy as np

from srl_spark.linear.jit import compiled, inline

_HALF = np.uint64(32)
_SPREAD = np.uint64(0x9E3779B97F4A7C15)
_KEYS_PER_BUCKET = 3
_LOAD = 0.95


class Index(NamedTuple):
    pilots: np.ndarray
    """uint16 (buckets): the displacement that sends each bucket's keys to free slots."""
    checks: np.ndarray
    """uint32 (slots): bits of the slot's key; 0 where it is free. Slot 0 stays free, and stands for any unknown key."""

    @classmethod
    def of(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        return cls(arrays["pilots"], arrays["checks"])

    def find_all(self, keys: np.ndarray) -> np.ndarray:
        slots = np.empty(keys.shape, np.uint32)
        _find_all(self, np.ascontiguousarray(keys).ravel(), slots.ravel())
        return slots


@inline
def floor_position(ordered: np.ndarray, value: int) -> int:
    """The last position in a sorted array, not empty, that holds at most `value`; else 0."""
    low, size = 0, len(ordered)
    while size > 1:
        half = size >> 1
        low += half * (ordered[low + half] <= value)
        size -= half
    return low


@inline
def search(ordered: np.ndarray, value: int) -> int:
    """The position of `value` in a sorted array that is not empty, or -1."""
    position = floor_position(ordered, value)
    return position if ordered[position] == value else -1


@inline
def check_of(key: int) -> np.uint32:
    return np.uint32(np.uint32(key >> 31) | np.uint32(1))


@inline
def _bucket_of(key: int, buckets: int) -> np.uint64:
    return (np.uint64(np.uint32(key)) * np.uint64(np.uint32(buckets))) >> _HALF


@inline
def _displaced(key: int, pilot: int, slots: int) -> np.uint64:
    mixed = ((np.uint64(key) ^ (np.uint64(pilot) * _SPREAD)) * _SPREAD) >> _HALF
    return (mixed * np.uint64(np.uint32(slots))) >> _HALF


@inline
def slot_of(index: Index, key: int) -> np.uint64:
    """Where `key` is, if it is anywhere."""
    return _displaced(key, index.pilots[_bucket_of(key, len(index.pilots))], len(index.checks))


@inline
def find(index: Index, key: int) -> np.uint64:
    slot = slot_of(index, key)
    return slot * np.uint64(index.checks[slot] == check_of(key))


@inline
def find_many(index: Index, keys: np.ndarray, slots: np.ndarray) -> None:
    """`find` in stages, so that the arithmetic vectorises and the loads do not wait for each other."""
    for position in range(len(keys)):
        slots[position] = _bucket_of(keys[position], len(index.pilots))
    for position in range(len(keys)):
        slots[position] = index.pilots[slots[position]]
    for position in range(len(keys)):
        slots[position] = _displaced(keys[position], slots[position], len(index.checks))
    for position in range(len(keys)):
        slots[position] *= index.checks[slots[position]] == check_of(keys[position])


@compiled
def _find_all(index: Index, keys: np.ndarray, slots: np.ndarray) -> None:
    find_many(index, keys, slots)


def build_index(keys: np.ndarray) -> Index:
    """`keys` are distinct int64 hashes, such as symbols: small integers would share a bucket."""
    index = Index(
        np.zeros(len(keys) // _KEYS_PER_BUCKET + 1, np.uint16), np.zeros(int(len(keys) / _LOAD) + 8, np.uint32)
    )
    buckets = np.empty(len(keys), np.int64)
    _buckets_of(keys, len(index.pilots), buckets)
    sizes = np.bincount(buckets)[buckets]
    order = np.lexsort((buckets, -sizes))  # full buckets are hard to place, so they go first
    if not _place(index, keys[order], buckets[order], sizes[order]):
        raise ValueError("the keys of an index must be distinct hashes")
    return index


def tabulate(keys: np.ndarray, rows: np.ndarray) -> dict[str, np.ndarray]:
    """The arrays of an index over `keys`, and `rows` by slot; zeros for an unknown key."""
    index = build_index(keys)
    by_slot = np.zeros((len(index.checks), *rows.shape[1:]), rows.dtype)
    by_slot[index.find_all(keys)] = rows
    return {**index._asdict(), "rows": by_slot}


@compiled
def _buckets_of(keys: np.ndarray, count: int, buckets: np.ndarray) -> None:
    for position in range(len(keys)):
        buckets[position] = _bucket_of(keys[position], count)


@compiled
def _place(index: Index, keys: np.ndarray, buckets: np.ndarray, sizes: np.ndarray) -> bool:
    start = 0
    while start < len(keys):
        end = start + sizes[start]
        for pilot in range(1 << 16):
            index.pilots[buckets[start]] = pilot
            placed = start
            while placed < end:
                slot = slot_of(index, keys[placed])
                if not slot or index.checks[slot]:
                    break
                index.checks[slot] = check_of(keys[placed])
                placed += 1
            if placed == end:
                break
            for undone in range(start, placed):
                index.checks[slot_of(index, keys[undone])] = 0
        else:
            return False
        start = end
    return True
