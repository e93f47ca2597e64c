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
NOUN, VERB = 1, 2
"""The numbers of two of the tags."""
_STEPS_PER_NAT = 8
_ENTRY = re.compile(r"(.+?)(?:[ \t]+([0-9]+))?(?:[ \t]+([a-z]+))?")


class Entry(NamedTuple):
    frequency: int
    tag: str


class Dictionary(NamedTuple):
    prefixes: Index
    costs: np.ndarray
    """uint8 by slot: a word's negative log probability, or `PREFIX`; 0 where no word begins so."""
    tags: np.ndarray
    """uint8 by slot: the number of a word's tag, from 1."""

    @classmethod
    def of(cls, arrays: Arrays) -> "Dictionary":
        return cls(Index.of(arrays), arrays["costs"], arrays["rows"][:, 0])


def read_entries(contents: Iterable[str]) -> dict[str, Entry]:
    """A line is a word, then optionally a frequency and a tag; as in jieba, a frequency of 0 removes it."""
    matches = (_ENTRY.fullmatch(line.strip()) for content in contents for line in content.splitlines())
    entries = {match[1]: Entry(int(match[2] or 1), match[3] or "") for match in matches if match}
    return {word: entry for word, entry in entries.items() if entry.frequency and len(word) <= LONGEST}


def build_dictionary(entries: Mapping[str, Entry], alphabet: Alphabet) -> dict[str, np.ndarray]:
    """Words match whatever their script and case. A word's key is its `Column.word`."""
    text = read_text(pa.array(list(entries), pa.large_string()), alphabet)
    keys, counts = np.zeros(len(text.characters), np.int64), np.zeros(len(text.characters))
    frequencies = np.array([entry.frequency for entry in entries.values()], float)
    _prefix_keys(text, alphabet.lower, frequencies, keys, counts)
    distinct, positions = np.unique(keys[keys != 0], return_inverse=True)
    totals = np.bincount(positions, counts[keys != 0])
    costs = np.full(len(distinct), PREFIX, np.uint8)
    costs[totals > 0] = np.clip(_STEPS_PER_NAT * np.log(totals.sum() / totals[totals > 0]), 1, PREFIX - 1)
    known = {"n": NOUN, "v": VERB}
    numbers = np.array([known.setdefault(entry.tag, len(known) + 1) for entry in entries.values()])
    commonest = np.argsort(-frequencies, kind="stable")  # of the spellings that share a key
    words, firsts = np.unique(keys[text.rows[1:] - 2][commonest], return_index=True)
    tags = np.zeros(len(distinct), np.uint8)
    tags[distinct.searchsorted(words[words != 0])] = numbers[commonest][firsts][words != 0]
    table = tabulate(distinct, np.column_stack((tags, costs)))
    return table | {"rows": table["rows"][:, :1].copy(), "costs": table["rows"][:, 1].copy()}


@compiled
def _prefix_keys(text: Text, lower: np.ndarray, frequencies: np.ndarray, keys: np.ndarray, counts: np.ndarray) -> None:
    for row in range(len(frequencies)):
        key, end = EMPTY, text.rows[row + 1] - 1
        for position in range(text.rows[row], end):
            key = keys[position] = combine(key, lower[text.characters[position]])
            counts[position] = frequencies[row] if position == end - 1 else 0
