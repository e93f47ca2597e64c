"""Lemmas as edits: cut some letters, add an ending. A word takes its own edit, or that of its longest known suffix."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import reduce
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from srl_spark.linear.index import Index, find, tabulate
from srl_spark.linear.jit import compiled, helper
from srl_spark.linear.symbols import EMPTY, combine, symbol
from srl_spark.text.batch import Batch, Column, Kind

_SUFFIX = 5
_ENDING = 12
_MIN_TYPES = 3
"""A suffix decides only if this many different words agree on its edit."""
_KEEP = 1
"""The edit that changes nothing; 0 is no entry."""


class Edits(NamedTuple):
    table: Index
    by_slot: np.ndarray
    cuts: np.ndarray
    endings: np.ndarray
    """int32 (edits, 12) code points, padded with 0."""


class Lemmatizer:
    def __init__(self, arrays: Mapping[str, np.ndarray], lower: np.ndarray) -> None:
        self._edits = Edits(Index.of(arrays), arrays["rows"], arrays["cuts"], arrays["endings"])
        self._lower = lower

    def lemmatize(self, batch: Batch) -> pa.Array:
        """Fill the lemma column, and return the lemmas. They are in lower case, but for names."""
        characters = int(batch.ends[-1] - batch.starts[0]) if len(batch.ends) else 0
        data = np.empty(4 * (characters + _ENDING * len(batch.ends)), np.uint8)
        offsets = np.zeros(len(batch.ends) + 1, np.int32)
        _lemmatize(self._edits, self._lower, batch, data, offsets)
        return pa.StringArray.from_buffers(len(batch.ends), pa.py_buffer(offsets), pa.py_buffer(data))


@compiled
def _lemmatize(edits: Edits, lower: np.ndarray, batch: Batch, data: np.ndarray, offsets: np.ndarray) -> None:
    characters, size = batch.text.characters, 0
    for token in range(len(batch.ends)):
        row, start, end = batch.columns[token], batch.starts[token], batch.ends[token]
        edit = edits.by_slot[find(edits.table, combine(row[Column.word], row[Column.tag]))]
        if not edit and edits.by_slot[find(edits.table, row[Column.tag])]:
            suffix = row[Column.tag]
            for position in range(end - 1, max(start, end - 1 - _SUFFIX), -1):
                suffix = combine(suffix, lower[characters[position]])
                edit = edits.by_slot[find(edits.table, suffix)] or edit
        lemma = EMPTY
        for position in range(start, end - edits.cuts[edit]):
            character = characters[position]
            lemma = combine(lemma, lower[character])
            size = _encode(character if row[Column.kind] == Kind.NAME else lower[character], data, size)
        for character in edits.endings[edit]:
            if not character:
                break
            lemma = combine(lemma, character)
            size = _encode(character, data, size)
        row[Column.lemma], offsets[token + 1] = lemma, size


@helper
def _encode(character: int, data: np.ndarray, size: int) -> int:
    following = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000)
    data[size] = character >> 6 * following | (0xF80 >> following & 0xF0 if following else 0)
    for place in range(1, following + 1):
        data[size + place] = 0x80 | character >> 6 * (following - place) & 0x3F
    return size + following + 1


def build_lemmatizer(entries: Iterable[tuple[str, str, str]], inflected: Iterable[str]) -> dict[str, np.ndarray]:
    """`entries` are lower-case (word, tag, lemma), the first of a kind winning. Only `inflected` tags use suffixes."""
    numbers = {(0, "-"): 0, (0, ""): _KEEP}
    table = dict.fromkeys(map(symbol, inflected), _KEEP)
    votes: dict[int, Counter[tuple[int, str]]] = defaultdict(Counter)
    for word, tag, lemma in entries:
        shared = max(size for size in range(len(word) + 1) if lemma.startswith(word[:size]))
        edit = (len(word) - shared, lemma[shared:])
        key = combine(symbol(word), symbol(tag))
        if key in table or len(edit[1]) > _ENDING:
            continue
        table[key] = numbers.setdefault(edit, len(numbers))
        if symbol(tag) in table:
            for length in range(max(edit[0], 1), min(_SUFFIX, len(word) - 1) + 1):
                votes[reduce(combine, map(ord, word[: -length - 1 : -1]), symbol(tag))][edit] += 1
    for key, counts in votes.items():
        ((edit, count),) = counts.most_common(1)
        if count >= _MIN_TYPES:
            table[key] = numbers[edit]
    endings = np.array(["", *(ending for _, ending in list(numbers)[1:])], f"U{_ENDING}")
    return {
        **tabulate(np.array(list(table), np.int64), np.array(list(table.values()), np.uint16)),
        "cuts": np.array([cut for cut, _ in numbers], np.int32),
        "endings": endings.view(np.int32).reshape(-1, _ENDING),
    }
