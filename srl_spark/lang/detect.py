"""Which model a row should go to. docs/chinese.md states the rules."""

import numpy as np
import pyarrow as pa

from srl_spark.lang.detect_words import ENDINGS, WORDS
from srl_spark.linear.index import search
from srl_spark.linear.jit import compiled, helper
from srl_spark.text.characters import read_character, string_buffers

ENGLISH, CHINESE, FOREIGN, NO_LETTERS = range(4)
_NONE, _LOWER, _UPPER, _ACCENTED, _HAN, _KANA, _OTHER, _INVISIBLE = range(8)
_RANGES = (
    (0x41, 0x5A, _UPPER),
    (0x61, 0x7A, _LOWER),
    (0xAD, 0xAD, _INVISIBLE),
    (0xC0, 0x36F, _ACCENTED),
    (0xD7, 0xD7, _NONE),
    (0xF7, 0xF7, _NONE),
    (0x2B0, 0x2FF, _NONE),
    (0x370, 0x1FFF, _OTHER),
    (0x1E00, 0x1EFF, _ACCENTED),
    (0x200B, 0x200F, _INVISIBLE),
    (0x2060, 0x2064, _INVISIBLE),
    (0x2C00, 0x2DFF, _OTHER),
    (0x3041, 0x30FA, _KANA),
    (0x3130, 0x318F, _OTHER),
    (0x3400, 0x9FFF, _HAN),
    (0xA000, 0xD7FF, _OTHER),
    (0xF900, 0xFAFF, _HAN),
    (0xFB1D, 0xFDFF, _OTHER),
    (0xFE70, 0xFEFE, _OTHER),
    (0xFEFF, 0xFEFF, _INVISIBLE),
    (0xFF66, 0xFF9F, _KANA),
    (0x10000, 0x1BFFF, _OTHER),
    (0x1E800, 0x1EEFF, _OTHER),
    (0x20000, 0x323FF, _HAN),
)
"""Later ranges override earlier ones."""
_LETTERS_A_WORD = 4
_MIN_OTHER_LETTERS = 4
"""Fewer are more likely a formula or a smiley than a language."""
_FOREIGN_EVIDENCE = -24
_WORD_BITS = 60
_ACCENT_EVIDENCE = -5


def _classes() -> np.ndarray:
    classes = np.zeros(_RANGES[-1][1] + 2, np.uint8)
    for first, last, kind in _RANGES:
        classes[first : last + 1] = kind
    return classes


_CLASSES = _classes()


def detect_languages(texts: pa.Array) -> np.ndarray:
    """`texts` is a valid `large_string` array without nulls."""
    data, bounds = string_buffers(texts)
    languages = np.empty(len(texts), np.int64)
    # Arrow's bytes may be read-only, which numba would compile for a second time.
    _detect_all(data.copy(), bounds, _CLASSES, np.empty(_INVISIBLE + 1, np.int64), languages)
    return languages


@compiled
def _detect_all(
    data: np.ndarray, bounds: np.ndarray, classes: np.ndarray, counts: np.ndarray, languages: np.ndarray
) -> None:
    for row in range(len(languages)):
        for kind in range(len(counts)):
            counts[kind] = 0
        words, evidence = _read_row(data[bounds[row] : bounds[row + 1]], classes, counts)
        han, kana, other = counts[_HAN], counts[_KANA], counts[_OTHER]
        if other >= _MIN_OTHER_LETTERS and other > _LETTERS_A_WORD * words and other > han:
            languages[row] = FOREIGN
        elif han + kana >= max(words, 1):
            languages[row] = FOREIGN if kana > 1 and 4 * kana > han else CHINESE
        elif words:
            languages[row] = FOREIGN if evidence <= _FOREIGN_EVIDENCE else ENGLISH
        else:
            languages[row] = NO_LETTERS


@helper
def _read_row(data: np.ndarray, classes: np.ndarray, counts: np.ndarray) -> tuple[int, int]:
    """Count the characters of each class. Return the number of Latin words, and the evidence that they are English."""
    words = evidence = word = place = 0
    capital = accented = False
    prose = True
    while place <= len(data):
        point, size = read_character(data, place) if place < len(data) else (32, 1)
        point -= 0xFEE0 if 0xFF01 <= point <= 0xFF5E else 0  # full-width forms
        kind = classes[min(point, len(classes) - 1)]
        counts[kind], place = counts[kind] + 1, place + size
        if _LOWER <= kind <= _ACCENTED:
            capital, accented = capital or kind == _UPPER, accented or kind == _ACCENTED
            word = (word << 5 | (31 if kind == _ACCENTED else point & 31)) & (1 << _WORD_BITS) - 1
        elif kind != _INVISIBLE:
            # The parts of an address or a file name are no evidence.
            prose &= not (point in (ord("/"), ord("_"), ord("@"), ord("=")) or ord("0") <= point <= ord("9"))
            if word:
                words, evidence = words + 1, evidence + prose * _evidence(word, capital, accented)
            word, capital, accented, prose = 0, False, False, prose or point <= 32
    return words, evidence


@helper
def _evidence(word: int, capital: bool, accented: bool) -> int:
    """A word with a capital may be a name, and counts only if it is listed."""
    found = search(WORDS[0], word)
    if found >= 0:
        return int(WORDS[1, found] if WORDS[1, found] > 0 or not capital else WORDS[1, found] // 2)
    if capital:
        return -1 if accented else 0
    return _ACCENT_EVIDENCE if accented else int(ENDINGS[word & 1023])
