"""Files with a line a word and a blank line between sentences, and the bracket columns that they hold."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from srl_spark.corpora.sentence import Frame, Span
from srl_spark.errors import SrlError


class Block(NamedTuple):
    """One sentence's lines."""

    path: Path
    line: int
    comments: list[str]
    rows: list[list[str]]

    def column(self, index: int) -> list[str]:
        return [row[index] for row in self.rows]

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Report a `ValueError` as a fault of this sentence."""
        try:
            yield
        except ValueError as error:
            raise SrlError(f"{self.path}, sentence at line {self.line}: {error}. Correct the file.") from None


def read_text(path: Path, encoding: str = "utf-8-sig") -> str:
    try:
        return path.read_text(encoding=encoding)
    except OSError as error:
        raise SrlError(f"Cannot read {path}: {error.strerror}. Check the path, or run `make data`.") from None
    except UnicodeError as error:
        raise SrlError(f"Cannot read {path}: {error}. Save it as {encoding.removesuffix('-sig')}.") from None


def read_blocks(path: Path, min_columns: int, separator: str | None = None, comment: str = "# ") -> Iterator[Block]:
    block = Block(path, 1, [], [])
    for number, line in enumerate([*read_text(path).split("\n"), ""], start=1):
        if line.startswith(comment):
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


def brackets_to_spans(column: Sequence[str]) -> list[Span]:
    """`["(S(NP*", "*)", "*)"]` gives `S` 0-3 and `NP` 0-2: outer spans come first."""
    spans: list[Span] = []
    unclosed: list[int] = []
    for position, cell in enumerate(column):
        for label in re.findall(r"\(([^()*]+)", cell):
            unclosed.append(len(spans))
            spans.append(Span(label, position, position))
        for _ in range(cell.count(")")):
            if not unclosed:
                raise ValueError(f"the bracket of word {position + 1} closes nothing")
            index = unclosed.pop()
            spans[index] = spans[index]._replace(end=position + 1)
    if unclosed:
        raise ValueError(f"the bracket {spans[unclosed[-1]].label} is never closed")
    return spans


def spans_to_frame(predicate: int, roleset: str | None, spans: Sequence[Span]) -> Frame:
    """Whatever `V` covers besides the predicate becomes `C-V`."""
    arguments = [span for span in spans if span.label != "V"]
    for _, start, end in (span for span in spans if span.label == "V"):
        pieces = [(start, min(end, predicate)), (max(start, predicate + 1), end)]
        arguments += [Span("C-V", first, last) for first, last in pieces if first < last]
    return Frame(predicate, roleset, tuple(sorted(arguments, key=lambda span: span.start)))
