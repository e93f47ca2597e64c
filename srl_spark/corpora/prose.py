"""The project's own Chinese prose, which carries its words and their tags."""

from collections.abc import Iterator
from pathlib import Path

from srl_spark.corpora.columns import blame, read_lines
from srl_spark.corpora.sentence import Sentence
from srl_spark.corpora.standoff import frames_over_words, parse_frame


def read_prose(path: Path) -> Iterator[Sentence]:
    """A line is `PASSAGE:NUMBER`, the words as in `他/PN 来/VV`, and each frame, with tabs between them."""
    for place, line in read_lines(path):
        name, _, rest = line.partition("\t")
        tagged, *cells = rest.split("\t")
        tokens = [token.rpartition("/") for token in tagged.split()]
        words, tags = [word for word, _, _ in tokens], [tag for _, _, tag in tokens]
        with blame(place):
            if not (words and all(words) and all(tags)):
                raise ValueError("the second cell is not words with tags, such as '他/PN 来/VV'")
            frames = frames_over_words(dict(map(parse_frame, cells)), words, "".join(words))
        yield Sentence(words, name, name.partition(":")[0], "".join(words), tags, frames=frames)
