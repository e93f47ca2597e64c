"""Where English sentences begin. docs/models.md states the rules."""

import numpy as np

from srl_spark.lang.en import words
from srl_spark.lang.en.words import facts_of
from srl_spark.linear.jit import ZERO, compiled, helper
from srl_spark.text.characters import NEWLINE, Script, Text, code_points

_STOPS = code_points(".!?。…")
_CLOSERS = code_points("\"')]}»")
_CONTINUING = code_points(",;-(&/")
_BULLETS = code_points("-*•·#")
_EYES = code_points(":;=")
_LONGEST_WRAPPED_LINE = 120
_RAGGED_MARGIN = 8


@compiled
def mark_sentences(text: Text, starts: np.ndarray, ends: np.ndarray, opens: np.ndarray) -> None:
    characters = text.characters
    stop, line_start, line_before = ZERO, 0, 0
    for token in range(1, len(starts)):
        start, previous_end, breaks = starts[token], ends[token - 1], 0
        for position in range(previous_end, start):
            breaks += characters[position] == NEWLINE
        # A closing quote, a bracket or a smiley belongs to the sentence whose stop it follows.
        smiley = characters[start] in _EYES and ends[token] - start > 1
        if not breaks and ((start == previous_end and characters[start] in _CLOSERS) or smiley):
            continue
        opens[token] = breaks > 1 or _follows_stop(text, starts, ends, stop, token)
        if breaks:
            line = previous_end - line_start
            opens[token] |= _starts_line(text, starts[token - 1], previous_end, start, line, line_before)
            line_start, line_before = start, line if breaks == 1 else 0
        stop = token


@helper
def _follows_stop(text: Text, starts: np.ndarray, ends: np.ndarray, stop: int, token: int) -> bool:
    """`stop` is the last token before `token` that closes nothing."""
    characters, first, last, start = text.characters, starts[stop], ends[stop] - 1, starts[token]
    if characters[last] not in _STOPS or characters[start] in _CONTINUING[:2]:
        return False
    capital = text.scripts[start] == Script.UPPER
    if text.scripts[first] >= Script.DIGIT:  # an abbreviation
        is_title = facts_of(text, first, last) & words.TITLE
        return bool(capital and not is_title and facts_of(text, start, ends[token]) & words.OPENER)
    ellipsis = characters[last] == ord("…") or (last > first and characters[last] == ord("."))
    if ellipsis or start == ends[token - 1]:
        return bool(capital)
    if stop < token - 1:
        return bool(text.scripts[start] != Script.LOWER)
    number = starts[max(stop - 1, 0)]
    at_line_start = number == 0 or characters[number - 1] == NEWLINE
    return not (at_line_start and text.scripts[number] == Script.DIGIT and first - number <= 2)  # "1." in a list


@helper
def _starts_line(text: Text, last_start: int, last_end: int, start: int, line: int, line_before: int) -> bool:
    """Whether a single line break was meant, as after a heading, rather than made by wrapping."""
    characters, scripts = text.characters, text.scripts
    word_end = start
    while scripts[word_end] != Script.SPACE:
        word_end += 1
    numbered = (
        scripts[start] == Script.DIGIT and word_end - start <= 3 and characters[word_end - 1] in (ord("."), ord(")"))
    )
    if (characters[start] in _BULLETS and word_end == start + 1) or (numbered and characters[word_end] != NEWLINE):
        return True
    if scripts[start] == Script.LOWER or characters[last_end - 1] in _CONTINUING:
        return False
    if facts_of(text, last_start, last_end) & words.UNFINISHED:
        return False
    line_end = word_end
    while characters[line_end] != NEWLINE:
        line_end += 1
    had_room = line + word_end - start + _RAGGED_MARGIN < max(line_before, line_end - start)
    opener = scripts[start] == Script.UPPER and word_end - start > 1 and facts_of(text, start, word_end) & words.OPENER
    return bool(had_room or opener or line > _LONGEST_WRAPPED_LINE)
