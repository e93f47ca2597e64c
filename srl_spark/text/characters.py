"""Arrow strings as clean code points that remember where they came from."""

import unicodedata
from collections.abc import Mapping
from enum import IntEnum
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from srl_spark.linear.index import search
from srl_spark.linear.jit import ZERO, compiled, helper

TABLE_SIZE = 0x32400
"""Code points from here on (tags, variation selectors, private use) share the tables' last entry."""
NEWLINE = ord("\n")
_PLAIN = dict(zip("‘’‚‛′´`“”„‟″‐‑−", "'''''''\"\"\"\"\"---", strict=True))


class Script(IntEnum):
    """What a character is. The order matters: from `DIGIT` on they make up words."""

    SPACE = 0
    PUNCTUATION = 1
    SYMBOL = 2
    DIGIT = 3
    UPPER = 4
    LOWER = 5
    LETTER = 6
    """A letter without case."""
    HAN = 7


class Alphabet(NamedTuple):
    """Unicode's facts, kept in the model so that labels do not depend on the Python version."""

    fold: np.ndarray
    """int32: the character that stands in for each; 0 for those that are invisible."""
    lower: np.ndarray
    script: np.ndarray
    pairs: np.ndarray
    """Sorted `base << 32 | accent`"""
    composed: np.ndarray


class Text(NamedTuple):
    """Rows of text, each followed by a line break that marks its end."""

    characters: np.ndarray
    scripts: np.ndarray
    offsets: np.ndarray
    """Each character's code point offset in its original row. What was dropped belongs to the character before it."""
    places: np.ndarray
    """Each character's offset in `data`."""
    rows: np.ndarray
    """(rows + 1) offsets into the arrays above."""
    data: np.ndarray
    """The original UTF-8."""


def build_alphabet(variants: Mapping[str, str]) -> Alphabet:
    """`variants` maps further characters to those that stand in for them."""
    everything = [chr(point) for point in range(TABLE_SIZE)]
    folded = [_fold(character) for character in everything[:-1]] + ["\0"]
    pairs = sorted(
        (int(parts[0], 16) << 32 | int(parts[1], 16), ord(character))
        for character in everything
        if len(parts := unicodedata.decomposition(character).split()) == 2
        and not parts[0].startswith("<")
        and unicodedata.is_normalized("NFC", character)
    )
    return Alphabet(
        np.array([ord(variants.get(character, character)) for character in folded], np.int32),
        np.array([ord(character.lower()[0]) for character in everything], np.int32),
        np.array([_script(character) for character in everything], np.uint8),
        np.array([pair for pair, _ in pairs], np.int64),
        np.array([character for _, character in pairs], np.int32),
    )


def _fold(character: str) -> str:
    category = unicodedata.category(character)
    if character in "\n\r\v\f\x85\u2028\u2029":
        return "\n"
    if category in ("Cc", "Zs"):
        return " "
    if category in ("Cf", "Mn", "Me") or unicodedata.name(character, "").startswith("EMOJI MODIFIER"):
        return "\0"
    compatible = unicodedata.normalize("NFKC", character)
    return _PLAIN.get(character) or _PLAIN.get(compatible) or (compatible if len(compatible) == 1 else character)


def _script(character: str) -> Script:
    category = unicodedata.category(character)
    if character.isspace():
        return Script.SPACE
    if character == "〇" or unicodedata.name(character, "").startswith("CJK UNIFIED"):
        return Script.HAN
    exact = {"Lu": Script.UPPER, "Lt": Script.UPPER, "Ll": Script.LOWER}
    broad = {"L": Script.LETTER, "M": Script.LETTER, "N": Script.DIGIT, "P": Script.PUNCTUATION}
    return exact.get(category, broad.get(category[0], Script.SYMBOL))


def string_buffers(strings: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """The bytes of a large string or binary array, and its (rows + 1) offsets into them."""
    _, offsets, data = strings.buffers()
    bounds = np.frombuffer(offsets, np.int64)[strings.offset : strings.offset + len(strings) + 1]
    return np.frombuffer(data or b"", np.uint8)[bounds[0] : bounds[-1]], bounds - bounds[0]


def read_text(strings: pa.Array, alphabet: Alphabet) -> Text:
    """`strings` is a `large_string` array of valid UTF-8 without nulls."""
    data, bounds = string_buffers(strings)
    size = len(data) + len(strings)
    text = Text(
        np.empty(size, np.int32),
        np.empty(size, np.uint8),
        np.empty(size, np.int32),
        np.empty(size, np.int32),
        np.zeros(len(bounds), np.int64),
        data.copy(),  # Arrow's may be read-only, which numba would compile for a second time
    )
    count = _decode(bounds, alphabet, text)
    return Text(text.characters[:count], text.scripts[:count], text.offsets[:count], text.places[:count], *text[4:])


@compiled
def _decode(bounds: np.ndarray, alphabet: Alphabet, text: Text) -> int:
    data, count = text.data, 0
    for row in range(len(bounds) - 1):
        place, end, offset, previous = bounds[row], bounds[row + 1], 0, 0
        while place < end:
            point, size = read_character(data, place)
            character = alphabet.fold[min(point, TABLE_SIZE - 1)]
            if not character:
                if count > text.rows[row]:
                    text.characters[count - 1] = _compose(alphabet, text.characters[count - 1], point)
            elif not (point == NEWLINE and previous == ord("\r")):
                text.characters[count], text.scripts[count] = character, alphabet.script[character]
                text.offsets[count], text.places[count] = offset, place
                count += 1
            place, offset, previous = place + size, offset + 1, point
        text.characters[count], text.scripts[count] = NEWLINE, Script.SPACE
        text.offsets[count], text.places[count] = offset, end
        count += 1
        text.rows[row + 1] = count
    return count


@helper
def read_character(data: np.ndarray, place: int) -> tuple[int, int]:
    """The code point at `place` in valid UTF-8, and its size in bytes."""
    point, size = ZERO + data[place], 1
    if point >= 0xC0:
        size = 2 + (point >= 0xE0) + (point >= 0xF0)
        point &= 0xFF >> (size + 1)
        for following in range(place + 1, place + size):
            point = point << 6 | data[following] & 0x3F
    return int(point), size


@helper
def _compose(alphabet: Alphabet, base: int, accent: int) -> int:
    found = search(alphabet.pairs, base << 32 | accent)
    return int(alphabet.composed[found]) if found >= 0 else base


def code_points(characters: str) -> tuple[int, ...]:
    """For `character in SET` in compiled code."""
    return tuple(map(ord, characters))
