"""This project's own output, as Parquet or JSON Lines, read back as role labels without syntax."""

import json
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import BaseModel, ValidationError

from srl_spark.corpora.columns import UTF8, blame, characters_to_frame, read_lines
from srl_spark.corpora.conll import role_name
from srl_spark.corpora.sentence import Extent, Sentence, Span
from srl_spark.errors import SrlError


class _Piece(BaseModel):
    start: int
    end: int
    text: str | None = None


class _Argument(_Piece):
    role: str


class _Frame(BaseModel):
    predicate: _Piece
    roleset: str | None = None
    arguments: list[_Argument]


class _Labels(BaseModel):
    """The part of `srl` that training needs. Scores, heads and lemmas may be absent or stale."""

    sentences: list[_Piece] | None = None
    tokens: list[_Piece] | None = None
    frames: list[_Frame] | None


def read_labelled(path: Path, text_column: str, skipped: Counter[str], encoding: str = UTF8) -> Iterator[Sentence]:
    for place, row in _parquet_rows(path, text_column) if path.suffix == ".parquet" else _json_rows(path, encoding):
        if not isinstance(row, dict) or not {text_column, "srl"} <= row.keys():
            raise SrlError(f"{place}: the columns {text_column!r} and 'srl' are needed. Set `text_column`.")
        with blame(place):
            labels = _validate(row["srl"])
            if labels.frames is None:
                skipped["the row has an error in place of frames"] += 1
            elif labels.sentences and labels.tokens is None:
                raise SrlError(f"{place}: srl.tokens is null. Label the text with --tokens.")
            else:
                yield from _sentences(str(row[text_column] or ""), labels, place)


def _parquet_rows(path: Path, text_column: str) -> Iterator[tuple[str, Any]]:
    try:
        rows = pq.ParquetFile(path).read([text_column, "srl"]).to_pylist()
    except (OSError, ValueError, pa.ArrowException) as error:
        raise SrlError(f"Cannot read {path}: {error}. Give a labelled Parquet file.") from None
    return ((f"{path}, row {number}", row) for number, row in enumerate(rows, start=1))


def _json_rows(path: Path, encoding: str) -> Iterator[tuple[str, Any]]:
    for place, line in read_lines(path, encoding):
        try:
            yield place, json.loads(line)
        except json.JSONDecodeError as error:
            raise SrlError(f"{place}: not JSON ({error.msg}). Write one whole row a line.") from None


def _validate(value: Any) -> _Labels:
    try:
        return _Labels.model_validate(value)
    except ValidationError as error:
        fault = error.errors()[0]
        raise ValueError(f"{'.'.join(map(str, ('srl', *fault['loc'])))}: {fault['msg']}") from None


def _extent(piece: _Piece, text: str) -> Extent:
    """An edit to only one of a span's text and offsets must not pass unseen."""
    found = text[piece.start : piece.end]
    if not found:
        raise ValueError(f"the text has nothing at {piece.start}-{piece.end}")
    if piece.text not in (None, found):
        raise ValueError(f"the text at {piece.start}-{piece.end} is {found!r}, not {piece.text!r}")
    return piece.start, piece.end


def _sentences(text: str, labels: _Labels, document: str) -> Iterator[Sentence]:
    bounds = sorted(_extent(sentence, text) for sentence in labels.sentences or [])
    starts = [start for start, _ in bounds]
    words, frames = defaultdict(list), defaultdict(list)
    for token in labels.tokens or []:
        words[bisect_right(starts, token.start) - 1].append(_extent(token, text))
    for frame in labels.frames or []:
        index = bisect_right(starts, frame.predicate.start) - 1
        if index < 0:
            raise ValueError(f"the predicate at {frame.predicate.start} lies outside srl.sentences")
        spans = [Span(role_name(argument.role), *_extent(argument, text)) for argument in frame.arguments]
        frames[index].append(characters_to_frame(words[index], _extent(frame.predicate, text), frame.roleset, spans))
    for index, (start, end) in enumerate(bounds):
        if forms := [text[first:last] for first, last in words[index]]:
            yield Sentence(forms, f"{document}:{index}", document, text[start:end], frames=frames[index])
