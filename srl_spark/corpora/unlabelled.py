"""Plain text for the teachers to parse, a sentence a string."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from srl_spark.corpora.columns import read_lines, read_text

_ENGLISH_BREAK = re.compile(r"""(?<=[a-z]{3}[.?!])(?<!Mrs\.)\s+(?=["A-Z])|(?<=[.?!]")\s+(?=["A-Z])|\n\s*\n""")
_CHINESE_SENTENCE = re.compile(r"[^。！？\n]+[。！？]+[”」』）]*")


def read_line_text(path: Path) -> Iterator[str]:
    """A sentence a line."""
    return (" ".join(line.split()) for _, line in read_lines(path))


def read_nltk_text(pattern: str) -> Iterator[str]:
    """`pattern` is an NLTK corpus and a glob, such as `gutenberg/carroll-*`; `wordnet` gives its examples."""
    from nltk import corpus

    name, _, glob = pattern.partition("/")
    reader = getattr(corpus, name)
    if name == "wordnet":
        for synset in reader.all_synsets():
            for index, example in enumerate(text for text in synset.examples() if len(text.split()) >= 5):
                # WordNet leaves out capitals and full stops; real text comes both ways.
                yield example if (index + len(example)) % 4 == 0 else f"{example[0].upper()}{example[1:].rstrip('.')}."
        return
    for file in (file for file in reader.fileids() if Path(file).match(glob)):
        for sentence in _ENGLISH_BREAK.split(reader.raw(file)):
            words = sentence.replace("_", "").split()
            if 3 <= len(words) <= 45:
                yield " ".join(words)


def read_squad_text(path: Path) -> Iterator[str]:
    """The Chinese passages and questions of a reading-comprehension set, in SQuAD's layout or CMRC's own."""
    content = json.loads(read_text(path))
    passages = content if isinstance(content, list) else [p for entry in content["data"] for p in entry["paragraphs"]]
    for passage in passages:
        questions = [question.get("question") or question["query_text"] for question in passage["qas"][:1]]
        for text in (passage.get("context") or passage["context_text"], *questions):
            yield from (sentence.strip() for sentence in _CHINESE_SENTENCE.findall(text) if 4 <= len(sentence) <= 120)
