"""Formats with one bracket column a predicate: the PropBank release, CoNLL-2012 and CoNLL-2005."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from srl_spark.corpora.columns import (
    UTF8,
    Block,
    brackets_to_spans,
    merge_adjacent,
    read_blocks,
    spans_to_frame,
    unescape,
)
from srl_spark.corpora.entities import common_entities
from srl_spark.corpora.sentence import Frame, Sentence, Span
from srl_spark.errors import SrlError

_ROLE = re.compile(r"((?:[CR]-)*)(?:V|A(?:RG)?([\dA](?:-\w+)?|M(?:-\w+)?))")


def role_name(label: str) -> str:
    """PropBank's name for a role in either spelling: `R-A0` gives `R-ARG0`."""
    if not (parts := _ROLE.fullmatch(label)):
        raise ValueError(f"{label!r} is not a role such as ARG0, A0 or ARGM-TMP")
    return f"{parts[1]}ARG{parts[2]}" if parts[2] else label


def _frames(block: Block, rolesets: dict[int, str | None], columns: range) -> list[Frame]:
    if len(rolesets) != len(columns):
        raise ValueError(f"{len(rolesets)} predicates but {len(columns)} columns of roles")
    frames = []
    for (position, roleset), column in zip(rolesets.items(), columns, strict=True):
        spans = [span._replace(label=role_name(span.label)) for span in brackets_to_spans(block.column(column))]
        frames.append(spans_to_frame(position, roleset, spans))
    return frames


def _words(block: Block) -> Sentence:
    """The columns that the release and CoNLL-2012 share."""
    if "[WORD]" in block.column(3):
        raise SrlError(f"{block.path} is a skeleton, with [WORD] for each word. Fill the words in from the treebank.")
    return Sentence([unescape(word) for word in block.column(3)], f"{block.path.name}:{block.line}", block.rows[0][0])


def add_release_columns(sentence: Sentence, block: Block) -> Sentence:
    """Add the tags, phrases and frames of a sentence in the PropBank release's layout."""
    rolesets: dict[int, str | None] = {position: row[7] for position, row in enumerate(block.rows) if row[7] != "-"}
    with block.blamed():
        frames = _frames(block, rolesets, range(8, len(block.rows[0])))
        phrases = brackets_to_spans(block.column(5))
    return replace(sentence, tags=block.column(4), phrases=phrases, frames=frames, all_predicates=True)


def read_release(path: Path, encoding: str = UTF8) -> Iterator[Sentence]:
    for block in read_blocks(path, min_columns=8, comment="#", encoding=encoding):
        yield add_release_columns(_words(block), block)


def read_conll2012(path: Path, encoding: str = UTF8) -> Iterator[Sentence]:
    for block in read_blocks(path, min_columns=12, comment="#", encoding=encoding):
        rolesets: dict[int, str | None] = {
            position: f"{row[6]}.{row[7].zfill(2)}" for position, row in enumerate(block.rows) if row[7] != "-"
        }
        with block.blamed():
            yield replace(
                _words(block),
                tags=block.column(4),
                phrases=brackets_to_spans(block.column(5)),
                entities=common_entities(brackets_to_spans(block.column(10))),
                frames=_frames(block, rolesets, range(11, len(block.rows[0]) - 1)),
            )


def _target_column(block: Block) -> int:
    """The predicates' lemmas stand in the last column that is not one of brackets."""
    plain = [index for index in range(len(block.rows[0])) if not any("*" in cell for cell in block.column(index))]
    if not plain:
        raise ValueError("no column holds the predicates' lemmas, with - for other words")
    return plain[-1]


def props_to_frames(block: Block) -> list[Frame]:
    """A column of sense numbers just before the lemmas gives the rolesets."""
    with block.blamed():
        target = _target_column(block)
        rolesets: dict[int, str | None] = {
            position: f"{row[target]}.{row[target - 1]}" if target > 1 and row[target - 1].isdigit() else None
            for position, row in enumerate(block.rows)
            if row[target] != "-"
        }
        return _frames(block, rolesets, range(target + 1, len(block.rows[0])))


def read_props(path: Path, lengths: Sequence[int], encoding: str = UTF8) -> list[list[Frame]]:
    """The frames of a props file whose sentences must have these `lengths`."""
    blocks = list(read_blocks(path, min_columns=1, comment=None, encoding=encoding))
    for block, length in zip(blocks, lengths, strict=False):
        with block.blamed():
            if len(block.rows) != length:
                raise ValueError(f"{len(block.rows)} lines for a sentence of {length} words")
    if len(blocks) != len(lengths):
        raise SrlError(f"{path} has {len(blocks)} sentences where {len(lengths)} belong. Give the matching file.")
    return [props_to_frames(block) for block in blocks]


def read_conll2005(path: Path, words: Path | None = None, encoding: str = UTF8) -> Iterator[Sentence]:
    """The words are the first column of `words`, or of `path` itself. Tags and a parse may follow them."""
    blocks = list(read_blocks(words or path, min_columns=1, comment=None, encoding=encoding))
    lengths = [len(block.rows) for block in blocks]
    frames = read_props(path, lengths, encoding) if words else [props_to_frames(block) for block in blocks]
    for block, sentence_frames in zip(blocks, frames, strict=True):
        if not words and _target_column(block) == 0:
            raise SrlError(f"{path} holds props but no words. Name the words file with the setting `words`.")
        sentence = Sentence([unescape(word) for word in block.column(0)], f"{path.name}:{block.line}")
        if len(block.rows[0]) > 2 and re.match(r"\((S1|TOP|ROOT)\b", block.rows[0][2]):
            with block.blamed():
                sentence = replace(sentence, tags=block.column(1), phrases=brackets_to_spans(block.column(2)))
        yield replace(sentence, frames=sentence_frames)


def frames_to_props(sentence: Sentence, frames: Sequence[Frame]) -> str:
    """One sentence of a props file. Lemmas come from `sentence` alone: the official script wants both files' equal."""
    lemmas = {frame.predicate: frame.roleset.rpartition(".")[0] for frame in sentence.frames if frame.roleset}
    targets = ["-"] * len(sentence.words)
    columns = [targets]
    for frame in sorted(frames, key=lambda frame: frame.predicate):
        lemma = lemmas.get(frame.predicate) or sentence.words[frame.predicate]
        targets[frame.predicate] = re.sub(r"[\s*]|^-$", "_", lemma)
        particles = [(start, end) for label, start, end in frame.arguments if label == "C-V"]
        verb = merge_adjacent([(frame.predicate, frame.predicate + 1), *particles])
        spans = [Span("C-V" if index else "V", *piece) for index, piece in enumerate(verb)]
        cells = ["*"] * len(targets)
        for label, start, end in (*spans, *(span for span in frame.arguments if span.label != "C-V")):
            cells[start] = f"({label.replace('ARG', 'A')}{cells[start]}"
            cells[end - 1] += ")"
        columns.append(cells)
    return "".join("\t".join(row) + "\n" for row in zip(*columns, strict=True)) + "\n"
