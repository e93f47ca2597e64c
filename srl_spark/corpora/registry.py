"""A corpus as a config names it, and the reader for each format."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Literal

from pydantic import Field

from srl_spark.corpora.conllu import read_conllu
from srl_spark.corpora.ewt import read_ewt
from srl_spark.corpora.fetch import data_folder
from srl_spark.corpora.frame_files import read_examples
from srl_spark.corpora.sentence import Sentence
from srl_spark.errors import SrlError
from srl_spark.settings import Settings

Format = Literal["ewt", "frame-examples", "conllu"]


class Source(Settings):
    """Relative paths lie below the data folder."""

    format: Format
    path: Path | None = Field(None, description="The file or folder; the open corpora are found without it.")
    split: str | None = Field(None, description="train, dev or test, for a corpus with fixed splits.")
    licence: str = Field("", description="For the model's manifest.")
    credit: str = Field("", description="Who made the corpus, for the model's manifest.")

    def located(self, default: str = "") -> Path:
        return data_folder() / (self.path or default)


_READERS: dict[Format, Callable[[Source], Iterable[Sentence]]] = {
    "ewt": lambda source: read_ewt(source.located(), source.split or "train"),
    "frame-examples": lambda source: read_examples(source.located("propbank-frames/frames")),
    "conllu": lambda source: read_conllu(source.located()),
}


def read_source(source: Source) -> list[Sentence]:
    sentences = list(_READERS[source.format](source))
    if not sentences:
        raise SrlError(f"{source.located()} holds no sentences in the format {source.format}. Check both.")
    return sentences
