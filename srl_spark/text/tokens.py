"""Tokens and sentences as offsets into a `Text`."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from srl_spark.linear.jit import compiled, helper
from srl_spark.text.characters import Alphabet, Script, Text, read_text, string_buffers

MAX_SENTENCE = 200
"""Longer sentences are split, which keeps the time linear in the text's length."""
_BREAKS = tuple(map(ord, ",、—:;.!?。"))
"""Worst to best."""
_SPACE = pa.scalar(" ", pa.large_string())


class Tokens(NamedTuple):
    starts: np.ndarray
    ends: np.ndarray
    sentences: np.ndarray
    """(sentences + 1) token offsets; no sentence is empty."""
    rows: np.ndarray
    """(rows + 1) sentence offsets."""
    scores: np.ndarray | None = None
    """The probability that each is cut right, where that is in doubt."""


def group_tokens(text: Text, starts: np.ndarray, ends: np.ndarray, opens: np.ndarray) -> Tokens:
    """`opens` marks the tokens that begin a sentence; each row's first does in any case. Offsets are int32."""
    first_tokens = starts.searchsorted(text.rows)
    opens = np.concatenate((opens, [True]))
    opens[first_tokens] = True
    _split_long_sentences(text, starts, ends, opens)
    (sentences,) = opens.nonzero()
    return Tokens(starts, ends, sentences, sentences.searchsorted(first_tokens))


@compiled
def _split_long_sentences(text: Text, starts: np.ndarray, ends: np.ndarray, opens: np.ndarray) -> None:
    first = 0
    for token in range(len(starts)):
        if opens[token]:
            first = token
        elif token - first == MAX_SENTENCE:
            best, best_quality = token, -1
            for candidate in range(first + MAX_SENTENCE // 4, token + 1):
                quality = _break_quality(text, ends[candidate - 1], starts[candidate])
                if quality >= best_quality:
                    best, best_quality = candidate, quality
            opens[best], first = True, best


@helper
def _break_quality(text: Text, end: int, start: int) -> int:
    """Punctuation before the break counts most, then a line break, then a capital after it."""
    quality = int(text.scripts[start] == Script.UPPER) + 2 * (text.characters[end] == ord("\n"))
    for rank in range(len(_BREAKS)):
        if text.characters[end - 1] == _BREAKS[rank]:
            quality += 4 * (rank + 1)
    return int(quality)


def join_tokens(token_lists: pa.Array) -> pa.Array:
    """Each row's tokens with spaces between, for a `large_list<large_string>` array without nulls."""
    return pc.binary_join(token_lists, _SPACE)


def given_tokens(token_lists: pa.Array, alphabet: Alphabet) -> tuple[Text, Tokens]:
    """Each row of tokens as one sentence, with offsets into `join_tokens`."""
    text = read_text(join_tokens(token_lists), alphabet)
    words = token_lists.flatten()
    _, bounds = string_buffers(words)
    rows = token_lists.value_parent_indices().to_numpy()
    opens = np.ones(len(words), bool)
    opens[1:] = rows[1:] != rows[:-1]
    spaces = np.cumsum(~opens)
    # A row's closing line break and the next row's first character share a byte; adding the row parts them.
    places = text.places + np.repeat(np.arange(len(token_lists)), np.diff(text.rows))
    starts, ends = (places.searchsorted(edges + spaces + rows).astype(np.int32) for edges in (bounds[:-1], bounds[1:]))
    return text, group_tokens(text, starts, ends, opens)


def token_array(sentences: list[list[str]]) -> pa.Array:
    return pa.array(sentences, pa.large_list(pa.large_string()))
