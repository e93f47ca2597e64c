"""Files with a line a word and a blank line between sentences, and the span columns that they hold."""

import gzip
import re
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import NamedTuple

from srl_spark.corpora.sentence import Extent, Frame, Span
from srl_spark.errors import SrlError

UTF8 = "utf-8-sig"
BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ESCAPES = BRACKETS | {"``": '"', "''": '"', "`": "'", "/.": ".", "/?": "?", "/-": "-"}
_BRACKET_CELL = re.compile(r"((?:\([^()*]+)*)(?:\*|(?=\)))((?:[^()*]*\))*)")  # CoNLL-2012 writes (PERSON) with no *


@contextmanager
def blame(place: str) -> Iterator[None]:
    """Report a `ValueError` as a fault at `place`, a file and line."""
    try:
        yield
    except ValueError as error:
        raise SrlError(f"{place}: {error}. Correct the file.") from None


class Block(NamedTuple):
    """One sentence's lines."""

    path: Path
    line: int
    comments: list[str]
    rows: list[list[str]]

    def column(self, index: int) -> list[str]:
        return [row[index] for row in self.rows]

    def metadata(self) -> dict[str, str]:
        """The `key = value` comments."""
        return {key: value for key, _, value in (line.partition(" = ") for line in self.comments)}

    def blamed(self) -> AbstractContextManager[None]:
        return blame(f"{self.path}, sentence at line {self.line}")


def read_text(path: Path, encoding: str = UTF8) -> str:
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding=encoding) as file:
            return str(file.read())
    except (OSError, EOFError) as error:
        cause = getattr(error, "strerror", None) or error
        raise SrlError(f"Cannot read {path}: {cause}. Check the path, or run `make data`.") from None
    except UnicodeError as error:
        remedy = f"Save it as {encoding.removesuffix('-sig')}, or set the encoding"
        raise SrlError(f"Cannot read {path}: {error}. {remedy}.") from None


def read_lines(path: Path, encoding: str = UTF8) -> Iterator[tuple[str, str]]:
    """The place, for `blame`, and the text of each line that is not blank."""
    lines = enumerate(read_text(path, encoding).split("\n"), start=1)
    return ((f"{path}, line {number}", line.strip()) for number, line in lines if line.strip())


def read_blocks(
    path: Path, min_columns: int, separator: str | None = None, comment: str | None = "# ", encoding: str = UTF8
) -> Iterator[Block]:
    block = Block(path, 1, [], [])
    for number, line in enumerate([*read_text(path, encoding).split("\n"), ""], start=1):
        if comment and line.startswith(comment):
            block.comments.append(line.removeprefix(comment))
        elif line.strip():
            row = line.split(separator)
            expected = len(block.rows[0]) if block.rows else max(min_columns, len(row))
            if len(row) != expected:
                raise SrlError(f"{path}, line {number}: {len(row)} columns where {expected} belong. Correct the file.")
            block.rows.append(row)
        else:
            if block.rows:
                yield block
            block = Block(path, number + 1, [], [])


def unescape(word: str) -> str:
    """A treebank's word as it is typed: `-LRB-` gives `(`, and `1\\/2` gives `1/2`."""
    return _ESCAPES.get(word) or word.replace("\\/", "/").replace("\\*", "*")


def brackets_to_spans(column: Sequence[str]) -> list[Span]:
    """`["(S(NP*", "*)", "*)"]` gives `S` 0-3 and `NP` 0-2: outer spans come first."""
    spans: list[Span] = []
    unclosed: list[int] = []
    for position, cell in enumerate(column):
        if not (parts := _BRACKET_CELL.fullmatch(cell)):
            raise ValueError(f"word {position + 1} has {cell!r} where a cell such as * or (ARG0* belongs")
        for label in parts[1].split("(")[1:]:
            unclosed.append(len(spans))
            spans.append(Span(label, position, position))
        for _ in range(parts[2].count(")")):
            if not unclosed:
                raise ValueError(f"the bracket of word {position + 1} closes nothing")
            index = unclosed.pop()
            spans[index] = spans[index]._replace(end=position + 1)
    if unclosed:
        raise ValueError(f"the bracket {spans[unclosed[-1]].label} is never closed")
    return spans


def merge_adjacent(extents: Sequence[Extent]) -> list[Extent]:
    merged: list[Extent] = []
    for start, end in sorted(set(extents)):
        merged.append((merged.pop()[0] if merged and merged[-1][1] == start else start, end))
    return merged


def spans_to_frame(predicate: int, roleset: str | None, spans: Sequence[Span]) -> Frame:
    """Whatever `V` and `C-V` cover besides the predicate becomes `C-V`."""
    arguments = [span for span in spans if span.label not in ("V", "C-V")]
    for _, start, end in (span for span in spans if span.label in ("V", "C-V")):
        pieces = [(start, min(end, predicate)), (max(start, predicate + 1), end)]
        arguments += [Span("C-V", first, last) for first, last in pieces if first < last]
    return Frame(predicate, roleset, tuple(sorted(arguments, key=lambda span: span.start)))


def characters_to_frame(
    words: Sequence[Extent], predicate: Extent, roleset: str | None, spans: Sequence[Span]
) -> Frame:
    """A frame from character offsets, each of which must lie at the edge of one of `words`."""
    starts = {start: position for position, (start, _) in enumerate(words)}
    ends = {end: position + 1 for position, (_, end) in enumerate(words)}
    moved = []
    for label, start, end in (Span("V", *predicate), *spans):
        if start not in starts or end not in ends or start >= end:
            raise ValueError(f"{label} at {start}-{end} is not a run of whole words of its sentence")
        moved.append(Span(label, starts[start], ends[end]))
    return spans_to_frame(moved[0].start, roleset, moved)
