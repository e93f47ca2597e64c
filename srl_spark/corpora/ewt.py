"""The English Web Treebank: PropBank's skeleton files joined with the words of Universal Dependencies."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from srl_spark.corpora.columns import Block, brackets_to_spans, read_blocks, read_text, spans_to_frame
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


def add_release_columns(sentence: Sentence, block: Block) -> Sentence:
    """Add the tags, phrases and frames of a sentence in the PropBank release's layout."""
    predicates = [(position, roleset) for position, roleset in enumerate(block.column(7)) if roleset != "-"]
    with block.blamed():
        frames = [
            spans_to_frame(position, roleset, brackets_to_spans(block.column(8 + index)))
            for index, (position, roleset) in enumerate(predicates)
        ]
        phrases = brackets_to_spans(block.column(5))
    return replace(sentence, tags=block.column(4), phrases=phrases, frames=frames, all_predicates=True)
