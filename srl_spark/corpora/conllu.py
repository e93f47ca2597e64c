"""Universal Dependencies' CoNLL-U files."""

from collections.abc import Iterator
from pathlib import Path

from srl_spark.corpora.columns import UTF8, read_blocks
from srl_spark.corpora.sentence import Sentence


def read_conllu(path: Path, encoding: str = UTF8) -> Iterator[Sentence]:
    document = ""
    for block in read_blocks(path, min_columns=10, separator="\t", encoding=encoding):
        comments = block.metadata()
        document = comments.get("newdoc id", document)
        rows = [row for row in block.rows if row[0].isdigit()]  # neither multiword tokens nor empty nodes
        with block.blamed():
            heads = [int(row[6]) - 1 for row in rows]
        yield Sentence(
            words=[row[1] for row in rows],
            id=comments.get("sent_id", ""),
            document=document,
            text=comments.get("text"),
            lemmas=[row[2] for row in rows],
            tags=[row[4] for row in rows],
            heads=heads,
            relations=[row[7] for row in rows],
            all_predicates=False,
        )
