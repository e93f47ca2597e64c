"""Dictionaries in jieba's format, as tables that compiled code walks a character at a time."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from srl_spark.linear.index import Index, tabulate
from srl_spark.linear.jit import compiled
from srl_spark.linear.model import Arrays
from srl_spark.linear.symbols import EMPTY, combine
from srl_spark.text.characters import Alphabet, Text, read_text

LONGEST = 64
"""Longer entries are ignored, which keeps the time linear in the text's length."""
PREFIX = 255
"""The cost of what only begins a word."""
_STEPS_PER_NAT = 8
_ENTRY = re.compile(r"(.+?)(?:[ \t]+([0-9]+))?(?:[ \t]+[a-z]+)?")


class Dictionary(NamedTuple):
    prefixes: Index
    costs: np.ndarray
    """uint8 by slot: a word's negative log probability, or `PREFIX`; 0 where no word begins so."""

    @classmethod
    def of(cls, arrays: Arrays) -> "Dictionary":
        return cls(Index.of(arrays), arrays["rows"])


def read_entries(contents: Iterable[str]) -> dict[str, int]:
    """Each word's frequency. A line is a word, then optionally a frequency and a tag; as in jieba, 0 removes it."""
    matches = (_ENTRY.fullmatch(line.strip()) for content in contents for line in content.splitlines())
    entries = {match[1]: int(match[2] or 1) for match in matches if match}
    return {word: count for word, count in entries.items() if count and len(word) <= LONGEST}


def build_dictionary(entries: Mapping[str, int], alphabet: Alphabet) -> dict[str, np.ndarray]:
    """Words match whatever their script and case."""
    text = read_text(pa.array(list(entries), pa.large_string()), alphabet)
    keys, counts = np.zeros(len(text.characters), np.int64), np.zeros(len(text.characters))
    _prefix_keys(text, alphabet.lower, np.array(list(entries.values()), float), keys, counts)
    distinct, positions = np.unique(keys[keys != 0], return_inverse=True)
    totals = np.bincount(positions, counts[keys != 0])
    costs = np.full(len(distinct), PREFIX, np.uint8)
    costs[totals > 0] = np.clip(_STEPS_PER_NAT * np.log(totals.sum() / totals[totals > 0]), 1, PREFIX - 1)
    return tabulate(distinct, costs)


@compiled
def _prefix_keys(text: Text, lower: np.ndarray, frequencies: np.ndarray, keys: np.ndarray, counts: np.ndarray) -> None:
    for row in range(len(frequencies)):
        key, end = EMPTY, text.rows[row + 1] - 1
        for position in range(text.rows[row], end):
            key = keys[position] = combine(key, lower[text.characters[position]])
            counts[position] = frequencies[row] if position == end - 1 else 0
