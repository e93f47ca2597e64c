"""Evidence that Latin-script text is English (positive) or not (negative), in rough half-nats a word."""

from functools import reduce
from string import ascii_lowercase

import numpy as np

_WORDS = {
    10: "the and that with this from have which they their there would about what were been your you not should could "
    "when where these those than then them other because people after before through between very does only please",
    6: "of are it his her she has had but who how our out one any some more can will was for at by its into may "
    "also just like get got know think good great time new way well make need want here now if or we my up such each "
    "many much most over under while why him being did going said see first year years work thanks",
    1: "to in is on as be he all an so no do me go us am too two use take come i a s t ll ve re",
    -6: "de la le les des du et un une que qui dans pour pas est sont avec sur au aux ce cette je il elle nous vous ne "
    "el los las del y por para una es su se lo como pero muy der und das ist nicht ein eine ich sie zu von mit den dem "
    "auf sich auch wir di che della sono gli em uma os da het een van niet zijn dat ik och att som av og er det ikke "
    "til en nie jest na ja ei ang ng sa mga yang dan untuk ini bir bu wa ya kwa ka ki ko ni",
}
_ENDINGS = {
    -2: " ".join(ascii_lowercase),
    -4: "a i o u j q v z",
    -1: "e r n l s t",
    0: "y w d h on er re ce se ve le nt st al rs ns ll ss ck ds ng",
    2: "ed ly ts gh ht ty ry ow ew",
}
"""For any other word in lower case, by its last letter or two. Later entries override earlier ones."""


def _packed(word: str) -> int:
    """Five bits a letter."""
    return reduce(lambda packed, letter: packed << 5 | ord(letter) & 31, word, 0)


def _endings() -> np.ndarray:
    table = np.zeros(1024, np.int8)
    for evidence, endings in _ENDINGS.items():
        for ending in endings.split():
            table[_packed(ending) :: 32 ** len(ending)] = evidence
    return table


WORDS = np.array(sorted((_packed(word), value) for value, words in _WORDS.items() for word in words.split())).T.copy()
"""The packed words in order, and below them their evidence."""
ENDINGS = _endings()
