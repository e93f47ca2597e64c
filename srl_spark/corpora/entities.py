"""Named entities: the six types of the English paper, and Universal NER's files."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from srl_spark.corpora.columns import UTF8, read_blocks
from srl_spark.corpora.sentence import Sentence, Span, iob_to_spans

_TYPES = {
    **dict.fromkeys(("PER", "PERSON"), "PERSON"),
    **dict.fromkeys(("ORG", "ORGANIZATION"), "ORGANIZATION"),
    **dict.fromkeys(("LOC", "GPE", "FAC", "LOCATION"), "LOCATION"),
    **{name: name for name in ("DATE", "MONEY", "PERCENT")},
}


def common_entities(spans: Iterable[Span]) -> list[Span]:
    """Rename OntoNotes' and Universal NER's types to the project's six, and drop the others."""
    return [span._replace(label=_TYPES[span.label]) for span in spans if span.label in _TYPES]


def read_uner(path: Path, encoding: str = UTF8) -> Iterator[Sentence]:
    for block in read_blocks(path, min_columns=3, separator="\t", encoding=encoding):
        comments = block.metadata()
        with block.blamed():
            entities = common_entities(iob_to_spans(block.column(2)))
        yield Sentence(
            block.column(1),
            comments.get("sent_id", ""),
            text=comments.get("text"),
            entities=entities,
            all_predicates=False,
        )
