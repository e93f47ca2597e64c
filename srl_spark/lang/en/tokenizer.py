"""English tokens in the style of the English Web Treebank: clitics and most hyphens apart, addresses whole."""

import numpy as np

from srl_spark.lang.en import words
from srl_spark.lang.en.words import facts_of
from srl_spark.linear.jit import ZERO, compiled, helper
from srl_spark.text.characters import Script, Text, code_points

DOT, APOSTROPHE, HYPHEN = code_points(".'-")
_STOPS = code_points(".!?")
_IN_NUMBER = code_points(".,:/")
_AFTER_ADDRESS = code_points(".,;:!?)]}'")
_NOT_IN_ADDRESS = code_points('<>"')
_IN_MAILBOX = code_points(".-_+")
_SINGLE = code_points('()[]{}",')
_EYES, _MOUTHS = code_points(":;="), code_points(")(DPp")


def find_tokens(text: Text) -> tuple[np.ndarray, np.ndarray]:
    starts, ends = np.empty((2, len(text.characters)), np.int32)
    count = _find_tokens(text, starts, ends)
    return starts[:count], ends[:count]


@compiled
def _find_tokens(text: Text, starts: np.ndarray, ends: np.ndarray) -> int:
    """Every row ends in a line break, so a look at the character after one that is no space stays in bounds."""
    position, count, address_checked = ZERO, 0, 0
    while position < len(text.characters):
        if text.scripts[position] == Script.SPACE:
            position += 1
            continue
        end = position
        if text.scripts[position] < Script.DIGIT:
            end = _punctuation_end(text, position)
        elif position >= address_checked:
            end, address_checked = _address_end(text, position)
        if end == position:
            end = _word_end(text, position)
            cut = _cut(text, position, end)
            if cut < end:
                starts[count], ends[count] = position, cut
                position, count = cut, count + 1
        starts[count], ends[count] = position, end
        position, count = end, count + 1
    return count


@helper
def _run_end(text: Text, position: int) -> int:
    while text.scripts[position] >= Script.DIGIT or text.characters[position] == ord("_"):
        position += 1
    return position


@helper
def _address_end(text: Text, start: int) -> tuple[int, int]:
    """The end of a URL or an email address at `start`, else `start`; and how far no other can begin."""
    characters, scripts = text.characters, text.scripts
    first = end = _run_end(text, start)
    if scripts[first] == Script.SPACE:
        return start, first
    while scripts[end] >= Script.DIGIT or characters[end] in _IN_MAILBOX:
        end += 1
    if characters[end] == ord("@") and scripts[end + 1] >= Script.DIGIT:
        end += 1
        while scripts[end] >= Script.DIGIT or (characters[end] in _IN_MAILBOX and scripts[end + 1] >= Script.DIGIT):
            end += 1
        return end, end
    if characters[first] in _IN_NUMBER and scripts[first + 1] and facts_of(text, start, first) & words.ADDRESS:
        while scripts[end] != Script.SPACE and characters[end] not in _NOT_IN_ADDRESS:
            end += 1
        while characters[end - 1] in _AFTER_ADDRESS:
            end -= 1
        return end, end
    return start, end


@helper
def _word_end(text: Text, start: int) -> int:
    characters, scripts = text.characters, text.scripts
    piece, end = start, _run_end(text, start)
    while scripts[end] != Script.SPACE and scripts[end + 1] >= Script.DIGIT:
        following = _run_end(text, end + 1)
        if not _joins(text, start, piece, end, following):
            break
        piece, end = end + 1, following
    if characters[end] == DOT and characters[end + 1] != DOT and _takes_dot(text, start, piece, end):
        return end + 1
    return end


@helper
def _joins(text: Text, start: int, piece: int, mark: int, end: int) -> bool:
    """Whether the character at `mark` joins the word `start:mark`, whose last piece begins at `piece`, to the next."""
    character, before, after = text.characters[mark], text.scripts[mark - 1], text.scripts[mark + 1]
    if before == Script.DIGIT and after == Script.DIGIT:
        phone_number = character == HYPHEN and mark - piece == 3 and 3 <= end - mark - 1 <= 4
        return bool(phone_number or character in _IN_NUMBER)
    if character == APOSTROPHE:
        return not facts_of(text, mark + 1, end) & words.CLITIC
    if character == HYPHEN:
        return bool(facts_of(text, start, mark) & words.PREFIX)
    if character == DOT:
        return bool((mark - piece <= 2 and end - mark == 2) or facts_of(text, mark + 1, end) & words.DOMAIN)
    if character == ord("&"):
        return bool(before == Script.UPPER and after == Script.UPPER)
    return bool(character == ord("/") and end - start == 3)


@helper
def _takes_dot(text: Text, start: int, piece: int, end: int) -> bool:
    if end + 2 == len(text.characters) or text.characters[end + 1] == ord("\n"):
        following = Script.SPACE.value
    else:
        following = text.scripts[end + 1] or text.scripts[end + 2]
    facts = facts_of(text, start, end)
    if facts & (words.TITLE | words.ABBREVIATION) or (facts & words.BEFORE_NUMBER and following == Script.DIGIT):
        return True
    if end - piece > 1 or text.scripts[piece] == Script.DIGIT:
        return False
    if piece > start:
        return bool(text.characters[piece - 1] == DOT)
    return bool(text.scripts[start] == Script.UPPER and text.characters[start] != ord("I") and following)


@helper
def _cut(text: Text, start: int, end: int) -> int:
    """Where a word falls in two ("do|n't", "can|not", "10|pm"), else `end`."""
    characters = text.characters
    if end - start > 3 and characters[end - 2] == APOSTROPHE:
        negated = characters[end - 3] | 32 == ord("n") and characters[end - 1] | 32 == ord("t")
        return end - 3 if negated else end
    if text.scripts[start] == Script.DIGIT:
        unit = end
        while text.scripts[unit - 1] > Script.DIGIT:
            unit -= 1
        return unit if facts_of(text, unit, end) & words.UNIT else end
    cut = facts_of(text, start, end) >> words.CUT_SHIFT
    return start + cut if cut else end


@helper
def _punctuation_end(text: Text, start: int) -> int:
    characters, scripts = text.characters, text.scripts
    character, end = characters[start], start + 1
    follows_word = start > 0 and scripts[start - 1] >= Script.DIGIT
    if character == APOSTROPHE and scripts[end] >= Script.DIGIT:
        word_end = _run_end(text, end)
        if facts_of(text, end, word_end) & words.CLITIC:
            return word_end
    if character in _EYES:
        mouth = end + (characters[end] == HYPHEN)
        if characters[mouth] in _MOUTHS and scripts[mouth + 1] < Script.DIGIT:
            return int(mouth + 1)
    if character == DOT and scripts[end] == Script.DIGIT and not follows_word:
        return _run_end(text, end)
    while character not in _SINGLE and (
        characters[end] == character or (character in _STOPS and characters[end] in _STOPS)
    ):
        end += 1
    return end
