"""A corpus as a config or the command line names it."""

import codecs
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, field_validator

from srl_spark.corpora.columns import UTF8
from srl_spark.settings import Settings

Format = Literal[
    "ewt",
    "frame-examples",
    "zh-corpus",
    "zh-prose",
    "duconv",
    "uner",
    "conllu",
    "propbank",
    "chinese-propbank",
    "propbank-release",
    "conll2005",
    "conll2012",
    "srl",
]


class ReadSettings(Settings):
    """How to read a corpus, besides its format and path."""

    split: str | None = Field(default=None, description="train, dev or test, for an open corpus that has splits.")
    trees: Path | None = Field(default=None, description="The treebank's folder, for propbank and chinese-propbank.")
    words: Path | None = Field(default=None, description="The words file, for a conll2005 file that holds only props.")
    files: tuple[Annotated[str, Field(pattern=r"^\d+(-\d+)?$")], ...] = Field(
        default=(), description="Read only the files whose numbers lie in a range such as 081-899."
    )
    encoding: str = Field(default=UTF8, description="The files' encoding, such as gb18030.")
    text_column: str = Field(default="text", description="The column that was labelled, for srl.")
    all_predicates: bool = Field(
        default=True, description="Turn off where a word without a frame may still be a predicate."
    )
    all_roles: bool = Field(default=True, description="Turn off where only the core roles are labelled.")
    verbs_only: bool = Field(default=False, description="Leave out the frames of words that are not tagged as verbs.")

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str) -> str:
        try:
            return UTF8 if codecs.lookup(name).name == "utf-8" else name
        except LookupError:
            raise ValueError(f"{name!r} is not an encoding; try utf-8 or gb18030") from None


class Source(ReadSettings):
    """A relative path lies below the data folder; `nltk:corpora/...` lies among NLTK's data."""

    format: Format = Field(description="The corpus's format.")
    path: Path | None = Field(default=None, description="The file or folder. The open corpora are found without it.")
    licence: str = Field(default="", description="The corpus's licence, for the model's manifest.")
    credit: str = Field(default="", description="Who made the corpus, for the model's manifest.")
