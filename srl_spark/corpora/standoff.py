"""The project's Chinese corpus: character offsets, joined to the words of Universal Dependencies."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from srl_spark.corpora.columns import blame, characters_to_frame, read_lines
from srl_spark.corpora.conllu import read_conllu
from srl_spark.corpora.sentence import Extent, Frame, Sentence, Span, words_to_extents
from srl_spark.errors import SrlError
from srl_spark.settings import CHECKOUT

FOLDER = CHECKOUT / "corpus" / "zh"
_SPAN = re.compile(r"([A-Z\d-]+)=(\d+)-(\d+)")


class Entry(NamedTuple):
    place: str
    id: str
    frames: dict[Extent, list[Span]]
    """The arguments of each predicate, by characters."""


def read_entries(path: Path) -> Iterator[Entry]:
    """A line is `TREEBANK:ID`, then after a tab each frame, as in `V=2-3 ARG0=0-1`."""
    for place, line in read_lines(path):
        name, *cells = line.split("\t")
        with blame(place):
            yield Entry(place, name, dict(map(parse_frame, cells)))


def parse_frame(cell: str) -> tuple[Extent, list[Span]]:
    spans = [Span(role, int(start), int(end)) for role, start, end in _SPAN.findall(cell)]
    if len(spans) != len(cell.split()) or not cell.lstrip().startswith("V="):
        raise ValueError(f"{cell!r} is not a frame such as 'V=2-3 ARG0=0-1'")
    return (spans[0].start, spans[0].end), spans[1:]


def frames_over_words(frames: dict[Extent, list[Span]], words: list[str], text: str) -> list[Frame]:
    extents = words_to_extents(words, text)
    return [characters_to_frame(extents, predicate, None, spans) for predicate, spans in frames.items()]


def read_standoff(path: Path, data: Path) -> Iterator[Sentence]:
    """UD's tags and trees are left behind: they follow another scheme than the models do."""
    treebanks = {
        f"{file.name.removeprefix('zh_').partition('-')[0]}:{sentence.id}": sentence
        for file in data.glob("UD_Chinese-*/zh_*.conllu")
        for sentence in read_conllu(file)
    }
    for place, name, frames in read_entries(path):
        if name not in treebanks:
            raise SrlError(f"{place}: no UD treebank in {data} has the sentence {name}. Run `make data`.")
        words, text = treebanks[name].words, treebanks[name].text
        with blame(place):
            joined = frames_over_words(frames, words, text or "")
        yield Sentence(words, name, text=text, frames=joined, finer_words=True)
