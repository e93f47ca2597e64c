"""Chinese words: jieba's most probable route through its dictionary, corrected by a tagger.

The tagger labels *pieces*: a Han character, a Latin word, a number or a mark. A piece is never cut.
"""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from srl_spark.lang.zh.words import NOUN, PREFIX, VERB, Dictionary, build_dictionary, read_entries
from srl_spark.linear.index import find
from srl_spark.linear.jit import ZERO, compiled, helper
from srl_spark.linear.model import Arrays, LinearModel
from srl_spark.linear.symbols import EMPTY, combine
from srl_spark.linear.templates import Instances, runs
from srl_spark.text.characters import Alphabet, Script, Text, code_points

PLACES = ("begin", "single", "middle", "end")
"""A piece's place in its word."""
BEGIN, SINGLE, MIDDLE, END = range(4)
FINAL, INSIDE = 1, 2
"""The bits of `Field.place` for the last piece of a word on the route, and for any but the first."""
_ALONE = 4 + FINAL
"""`Field.place` for a word of one piece."""
_LONGEST_SEQUENCE = 1000
_PIECES_IN_CACHE = 16_384
_UNKNOWN_COST = 144
"""That of a word seen once, which is what jieba takes an unknown character for."""
_JOINERS = code_points(".,:/-_@&'=?")
_IN_NUMBER = code_points(",:")
_REPEATED = code_points(".…—-!?~")


class Field(IntEnum):
    piece = 0
    """The character; for a number or a Latin word, its script and length."""
    script = 1
    place = 2
    """The piece's place in its word on the route, with that word's length."""
    word = 3
    rarity = 4
    starting = 5
    """The length of the longest dictionary word that starts here."""
    ending = 6
    listed_tag = 7
    """The dictionary's tag for the word on the route."""


PIECE_FIELDS = tuple(field.name for field in Field)


class Pieces(NamedTuple):
    starts: np.ndarray
    ends: np.ndarray
    offsets: np.ndarray
    """Of the sequences that the tagger sees. No space lies within one."""


class Route(NamedTuple):
    """For each piece: the cost of the best route on from it, and the end, key, cost and tag of its first word."""

    totals: np.ndarray
    limits: np.ndarray
    words: np.ndarray
    costs: np.ndarray
    tags: np.ndarray


class Segmenter:
    def __init__(self, parts: Mapping[str, Arrays], user_dicts: Sequence[str]) -> None:
        self._parts, self._alphabet = parts, Alphabet(**parts["alphabet"])
        self._dictionary = Dictionary.of(parts["dictionary"])
        entries = read_entries(user_dicts)
        self._user_words = Dictionary.of(build_dictionary(entries, self._alphabet)) if entries else None

    @cached_property
    def _tagger(self) -> LinearModel:
        return LinearModel(self._parts["segmenter"], PIECE_FIELDS, ())

    def find_tokens(self, text: Text) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each word's start and end, and the probability that it is cut right."""
        pieces = find_pieces(text)
        cuts = np.ones(len(pieces.starts) + 1, np.float32)  # the probability that a word begins at each piece
        for first, last in runs(pieces.offsets, _PIECES_IN_CACHE):
            offsets = pieces.offsets[first : last + 1]
            rows = slice(offsets[0], offsets[-1])
            instances = self.instances(text, Pieces(pieces.starts[rows], pieces.ends[rows], offsets - offsets[0]))
            _weigh_cuts(self._tagger.probabilities(instances, self._tagger.beam), instances.fields, cuts[rows])
        _isolate_marks(text, pieces, cuts)
        if self._user_words:
            _keep_whole(self._user_words, self._alphabet.lower, text, pieces, cuts)
        (opens,) = (cuts > 0.5).nonzero()
        sure = np.maximum(cuts, 1 - cuts)
        scores = np.multiply.reduceat(sure, opens)[:-1] * sure[opens[1:]]
        return pieces.starts[opens[:-1]], pieces.ends[opens[1:] - 1], scores

    def instances(self, text: Text, pieces: Pieces) -> Instances:
        fields = np.zeros((len(pieces.starts), len(Field)), np.int64)
        route = Route(*np.empty((len(Route._fields), len(pieces.starts) + 1), np.int64))
        _describe_pieces(self._dictionary, self._alphabet.lower, text, pieces, route, fields)
        return Instances(np.empty((0, 0), np.int64), fields, pieces.offsets)


def find_pieces(text: Text) -> Pieces:
    size = len(text.characters)
    pieces = Pieces(np.empty(size, np.int32), np.empty(size, np.int32), np.empty(size + 1, np.int64))
    count, sequences = _find_pieces(text, pieces)
    return Pieces(pieces.starts[:count], pieces.ends[:count], pieces.offsets[: sequences + 1])


@compiled
def _find_pieces(text: Text, pieces: Pieces) -> tuple[int, int]:
    position, count, sequences, room = ZERO, 0, 0, 0
    while position < len(text.characters):
        if text.scripts[position] == Script.SPACE:
            position, room = position + 1, 0
            continue
        if not room:
            pieces.offsets[sequences], sequences, room = count, sequences + 1, _LONGEST_SEQUENCE
        pieces.starts[count] = position
        position = pieces.ends[count] = _piece_end(text, position)
        count, room = count + 1, room - 1
    pieces.offsets[sequences] = count
    return count, sequences


@helper
def _is_spelled(text: Text, position: int) -> bool:
    return bool(Script.DIGIT <= text.scripts[position] < Script.HAN)


@helper
def _piece_end(text: Text, start: int) -> int:
    """Every row ends in a line break, so a look at the character after one that is no space stays in bounds."""
    characters, end = text.characters, start + 1
    if not _is_spelled(text, start):
        while characters[start] in _REPEATED and characters[end] == characters[start]:
            end += 1
        return end
    while _is_spelled(text, end) or _joins(text, end):
        end += 1
    return end


@helper
def _joins(text: Text, mark: int) -> bool:
    """Whether a mark stands within a number, a word or an address. A full-width comma never does."""
    characters, scripts = text.characters, text.scripts
    if characters[mark] not in _JOINERS or (characters[mark] != ord(".") and text.data[text.places[mark]] >= 0x80):
        return False
    if characters[mark + 1] == ord("/"):
        return bool(characters[mark] == ord(":") or characters[mark - 1] == ord(":"))
    if characters[mark] in _IN_NUMBER or (characters[mark] == ord("-") and scripts[mark - 1] == Script.DIGIT):
        return bool(characters[mark] != ord("-") and scripts[mark - 1] == scripts[mark + 1] == Script.DIGIT)
    return _is_spelled(text, mark + 1)


@compiled
def _describe_pieces(
    dictionary: Dictionary, lower: np.ndarray, text: Text, pieces: Pieces, route: Route, fields: np.ndarray
) -> None:
    for sequence in range(len(pieces.offsets) - 1):
        first, last = pieces.offsets[sequence], pieces.offsets[sequence + 1]
        route.totals[last] = 0
        for piece in range(last - 1, first - 1, -1):
            start, script = pieces.starts[piece], np.int64(text.scripts[pieces.starts[piece]])
            spelling = -8 * script - min(pieces.ends[piece] - start, 5)
            fields[piece, Field.piece] = spelling if _is_spelled(text, start) else text.characters[start]
            fields[piece, Field.script] = script
            _extend_route(dictionary, lower, text, pieces, piece, last, route, fields)
        while first < last:
            limit = route.limits[first]
            for piece in range(first, limit):
                place = INSIDE * (piece > first) + FINAL * (piece == limit - 1)
                fields[piece, Field.place] = 4 * min(limit - first, 5) + place
                fields[piece, Field.word], fields[piece, Field.rarity] = route.words[first], route.costs[first] >> 4
                fields[piece, Field.listed_tag] = route.tags[first]
            first = limit


@helper
def _extend_route(
    dictionary: Dictionary,
    lower: np.ndarray,
    text: Text,
    pieces: Pieces,
    first: int,
    last: int,
    route: Route,
    fields: np.ndarray,
) -> None:
    """Choose the word at piece `first`, the routes from all later pieces being known."""
    route.totals[first], route.limits[first] = route.totals[first + 1] + _UNKNOWN_COST, first + 1
    route.words[first], route.costs[first], key = fields[first, Field.piece], _UNKNOWN_COST, EMPTY
    route.tags[first] = 0
    for piece in range(first, last):
        key = _extend_key(key, lower, text, pieces, piece)
        slot = find(dictionary.prefixes, key)
        cost = np.int64(dictionary.costs[slot])
        if not cost:
            break
        if cost != PREFIX:
            fields[first, Field.starting] = fields[piece, Field.ending] = min(piece + 1 - first, 5)
            if cost + route.totals[piece + 1] <= route.totals[first]:
                route.totals[first], route.limits[first] = cost + route.totals[piece + 1], piece + 1
                route.words[first], route.costs[first], route.tags[first] = key, cost, dictionary.tags[slot]


@helper
def _extend_key(key: int, lower: np.ndarray, text: Text, pieces: Pieces, piece: int) -> int:
    for position in range(pieces.starts[piece], pieces.ends[piece]):
        key = combine(key, lower[text.characters[position]])
    return key


@compiled
def _weigh_cuts(chances: np.ndarray, fields: np.ndarray, cuts: np.ndarray) -> None:
    """The tagger leans to words of two characters, but must not join the route's verb and noun (买 书)."""
    for piece in range(len(cuts)):
        cuts[piece] = min(chances[piece, BEGIN] + chances[piece, SINGLE], 1)
        if piece and chances[piece - 1, BEGIN] > 0.5 and chances[piece, END] > 0.5:
            verb, noun = fields[piece - 1], fields[piece]
            apart = verb[Field.place] == noun[Field.place] == _ALONE
            if apart and verb[Field.listed_tag] == VERB and noun[Field.listed_tag] == NOUN:
                cuts[piece] = 1


@compiled
def _isolate_marks(text: Text, pieces: Pieces, cuts: np.ndarray) -> None:
    """No word spans a space, and marks stand alone, but for a name's middle dot and a number's per cent sign."""
    for piece in range(len(pieces.starts)):
        start = pieces.starts[piece]
        alone = text.scripts[start] < Script.DIGIT and text.characters[start] not in (ord("·"), ord("%"))
        if alone or piece == 0 or pieces.ends[piece - 1] < start:
            cuts[piece] = 1
        if alone:
            cuts[piece + 1] = 1


@compiled
def _keep_whole(words: Dictionary, lower: np.ndarray, text: Text, pieces: Pieces, cuts: np.ndarray) -> None:
    """From left to right, make a token of each longest match."""
    first = 0
    while first < len(pieces.starts):
        key, limit = EMPTY, first
        for piece in range(first, len(pieces.starts)):
            if piece > first and pieces.ends[piece - 1] < pieces.starts[piece]:
                key = combine(key, text.characters[pieces.ends[piece - 1]])
                if pieces.ends[piece - 1] + 1 < pieces.starts[piece]:
                    break
            key = _extend_key(key, lower, text, pieces, piece)
            cost = words.costs[find(words.prefixes, key)]
            if not cost:
                break
            limit = limit if cost == PREFIX else piece + 1
        if limit > first:
            for piece in range(first, limit + 1):
                cuts[piece] = piece in (first, limit)
        first = max(limit, first + 1)
