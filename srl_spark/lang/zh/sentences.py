"""Where Chinese sentences begin. docs/chinese.md states the rules."""

import numpy as np

from srl_spark.linear.jit import compiled
from srl_spark.text.characters import NEWLINE, Script, Text, code_points

_STOPS = code_points("。!?")
_CLOSERS = code_points(")]}】〕'")
_CONTINUING = code_points(",、;》〉")
_QUOTE = ord('"')
_SHORTEST_WRAPPED_LINE = 30


@compiled
def mark_sentences(text: Text, starts: np.ndarray, ends: np.ndarray, opens: np.ndarray) -> None:
    characters, scripts = text.characters, text.scripts
    stopped, quoted, line_start, row, previous_end = False, False, 0, -1, 0
    for token in range(len(starts)):
        start, character, breaks = starts[token], characters[starts[token]], 0
        while text.rows[row + 1] <= start:
            row, stopped, quoted, line_start, previous_end = row + 1, False, False, start, start
        for position in range(previous_end, start):
            breaks += characters[position] == NEWLINE
        if breaks:
            long_line = (
                previous_end - line_start >= _SHORTEST_WRAPPED_LINE and scripts[previous_end - 1] >= Script.DIGIT
            )
            wrapped = breaks == 1 and (long_line or characters[previous_end - 1] in _CONTINUING[:2])
            opens[token], line_start, quoted = not wrapped, start, quoted and wrapped
        full_stop = character == ord(".") and ends[token] == start + 1 and scripts[start - 1] == Script.HAN
        is_stop = character in _STOPS or full_stop
        # A closing quote or bracket belongs to the sentence whose stop it follows.
        closes = character in _CLOSERS or (character == _QUOTE and quoted)
        opens[token] |= stopped and not (is_stop or closes or character in _CONTINUING)
        stopped, quoted = is_stop or (stopped and closes), quoted != (character == _QUOTE)
        previous_end = ends[token]
