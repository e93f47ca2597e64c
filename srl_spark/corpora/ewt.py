"""The English Web Treebank: PropBank's skeleton files joined with the words of Universal Dependencies."""

from collections.abc import Iterator
from pathlib import Path

from srl_spark.corpora.columns import read_blocks, read_text
from srl_spark.corpora.conll import add_release_columns
from srl_spark.corpora.conllu import read_conllu
from srl_spark.corpora.sentence import Sentence


def read_ewt(data: Path, split: str) -> Iterator[Sentence]:
    """`data` is the folder that `make data` fills. Listed documents that have no skeleton are left out."""
    release = data / "propbank-release"
    for name in read_text(release / f"docs/evaluation/ewt.{split}.txt").split():
        genre, section, document = name.removesuffix(".conllu").split("/")
        skeleton = release / "data/google/ewt" / genre / section / f"{document}.gold_skel"
        if not skeleton.exists():
            continue
        sentences = read_conllu(data / "UD_English-EWT/not-to-release/sources" / genre / f"{document}.conllu")
        for block, sentence in zip(read_blocks(skeleton, min_columns=8), sentences, strict=True):
            if len(block.rows) == len(sentence.words):
                yield add_release_columns(sentence, block)
