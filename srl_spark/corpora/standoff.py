"""The project's Chinese corpus: character offsets, joined to the words of Universal Dependencies."""

import re
from collections.abc import Iterator
from pathlib import Path

from srl_spark.corpora.columns import blame, characters_to_frame, read_lines
from srl_spark.corpora.conllu import read_conllu
from srl_spark.corpora.sentence import Extent, Frame, Sentence, Span, words_to_extents

FOLDER = Path(__file__).parents[2] / "corpus" / "zh"
_SPAN = re.compile(r"([A-Z\d-]+)=(\d+)-(\d+)")


def read_standoff(path: Path, data: Path) -> Iterator[Sentence]:
    """A line is `TREEBANK:ID`, then after a tab each frame, as in `V=2-3 ARG0=0-1`.

    UD's tags and trees are left behind: they follow another scheme than the models do.
    """
    treebanks = {
        f"{file.name.removeprefix('zh_').partition('-')[0]}:{sentence.id}": sentence
        for file in data.glob("UD_Chinese-*/zh_*.conllu")
        for sentence in read_conllu(file)
    }
    for place, line in read_lines(path):
        name, *frames = line.split("\t")
        with blame(place):
            if name not in treebanks:
                raise ValueError(f"no UD treebank in {data} has the sentence {name} (`make data` fetches them)")
            source = treebanks[name]
            extents = words_to_extents(source.words, source.text or "")
            yield Sentence(source.words, name, text=source.text, frames=[_frame(cell, extents) for cell in frames])


def _frame(cell: str, words: list[Extent]) -> Frame:
    spans = [Span(role, int(start), int(end)) for role, start, end in _SPAN.findall(cell)]
    if len(spans) != len(cell.split()) or not cell.startswith("V="):
        raise ValueError(f"{cell!r} is not a frame such as 'V=2-3 ARG0=0-1'")
    return characters_to_frame(words, (spans[0].start, spans[0].end), None, spans[1:])
