"""`python -m srl_spark.evaluation.detection`: how often `--language auto` sends a row the right way."""

from collections.abc import Iterator

import pyarrow as pa

from srl_spark.corpora.registry import Source, read_source
from srl_spark.evaluation.counts import Share
from srl_spark.lang.detect import CHINESE, FOREIGN, detect_languages

_ROW_WORDS = 20


def foreign_rows() -> Iterator[str]:
    """The Universal Declaration of Human Rights in every other language that NLTK can read, in rows of 20 words."""
    from nltk.corpus import udhr

    for file in udhr.fileids():
        if not file.startswith(("English", "Chinese")):
            words = udhr.raw(file).split()
            starts = range(0, len(words) - _ROW_WORDS + 1, _ROW_WORDS)
            yield from (" ".join(words[start : start + _ROW_WORDS]) for start in starts)


def _share(texts: list[str], language: int) -> Share:
    return Share.of((detect_languages(pa.array(texts, pa.large_string())) == language).tolist())


def _dev_texts(corpus: str) -> list[str]:
    return [sentence.text or "" for sentence in read_source(Source.of({"format": corpus, "split": "dev"}))]


if __name__ == "__main__":
    for name, share in {
        "Foreign rows turned away": _share(list(foreign_rows()), FOREIGN),
        "EWT dev sentences turned away": _share(_dev_texts("ewt"), FOREIGN),
        "Chinese dev sentences taken for Chinese": _share(_dev_texts("zh-corpus"), CHINESE),
    }.items():
        print(f"{name}: {share.right:,} of {share.total:,} ({share.accuracy:.2f}%)")
