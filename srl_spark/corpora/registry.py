"""Finds the files of a `Source`, and reads them with the reader of its format."""

import logging
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from pathlib import Path

from srl_spark.corpora.conll import read_conll2005, read_conll2012, read_release
from srl_spark.corpora.conllu import read_conllu
from srl_spark.corpora.duconv import read_duconv
from srl_spark.corpora.entities import read_uner
from srl_spark.corpora.ewt import read_ewt
from srl_spark.corpora.fetch import data_folder, locate
from srl_spark.corpora.frame_files import read_examples
from srl_spark.corpora.labelled import read_labelled
from srl_spark.corpora.pointers import read_pointers
from srl_spark.corpora.prose import read_prose
from srl_spark.corpora.sentence import Frame, Sentence, Span, spans_overlap
from srl_spark.corpora.source import Source
from srl_spark.corpora.standoff import FOLDER, read_standoff
from srl_spark.errors import SrlError

__all__ = ["Source", "read_source"]

logger = logging.getLogger(__name__)

_SPLITS = {
    "ewt": ("train", "dev", "test"),
    "zh-corpus": ("train", "dev", "test", "second"),
    "zh-prose": ("train", "dev", "test"),
    "duconv": ("dev", "test"),
    "uner": ("dev", "test"),
}


def read_source(source: Source) -> list[Sentence]:
    """Every sentence of `source`. Propositions that cannot be used are left out, and logged by reason."""
    skipped: Counter[str] = Counter()
    sentences = [_with_sound_frames(sentence, source, skipped) for sentence in _read(source, skipped)]
    name = source.path or source.format
    for reason, count in (+skipped).most_common():
        logger.info("%s: skipped %d: %s", name, count, reason)
    if not sentences:
        raise SrlError(f"{name} holds no sentences in the format {source.format}. Check the path and the format.")
    return sentences


def _read(source: Source, skipped: Counter[str]) -> Iterable[Sentence]:
    encoding = source.encoding
    if source.split and source.format not in _SPLITS:
        raise SrlError(f"The format {source.format} has no splits. Leave `split` out; choose with `path` or `files`.")
    match source.format:
        case "ewt":
            return read_ewt(locate(source.path or Path()), _split(source))
        case "frame-examples":
            return read_examples(locate(source.path or Path("propbank-frames/frames")))
        case "zh-corpus":
            return read_standoff(_split_file(source, FOLDER, "{}.tsv"), data_folder())
        case "zh-prose":
            return read_prose(_split_file(source, FOLDER, "prose-{}.tsv"))
        case "duconv":
            return read_duconv(_split_file(source, Path("CSRL_dataset"), "duconv.{}.csrl"), skipped, encoding)
        case "uner":
            return read_uner(_split_file(source, Path("UNER_English-EWT"), "en_ewt-ud-{}.iob2"), encoding)
        case "conllu":
            return chain.from_iterable(read_conllu(file, encoding) for file in _files(source, "path", ".conllu"))
        case "propbank" | "chinese-propbank":
            trees = _files(source, "trees", ".mrg" if source.format == "propbank" else ".fid")
            return read_pointers(_required(source, "path"), trees, skipped, encoding)
        case "propbank-release":
            return chain.from_iterable(read_release(file, encoding) for file in _files(source, "path", "gold_conll"))
        case "conll2005":
            return read_conll2005(_required(source, "path"), source.words and locate(source.words), encoding)
        case "conll2012":
            return chain.from_iterable(read_conll2012(file, encoding) for file in _files(source, "path", "gold_conll"))
        case "srl":
            files = _files(source, "path", ".parquet", ".jsonl")
            return chain.from_iterable(read_labelled(file, source.text_column, skipped, encoding) for file in files)


def _required(source: Source, setting: str) -> Path:
    if (path := getattr(source, setting)) is None:
        raise SrlError(f"The format {source.format} has no default for `{setting}`. Set it.")
    return locate(path)


def _split(source: Source) -> str:
    if source.split is None or source.split not in _SPLITS[source.format]:
        raise SrlError(f"The format {source.format} needs a split. Set `split` to {', '.join(_SPLITS[source.format])}.")
    return source.split


def _split_file(source: Source, default_folder: Path, name: str) -> Path:
    path = locate(source.path or default_folder)
    return path if path.is_file() else path / name.format(_split(source))


def _files(source: Source, setting: str, *endings: str) -> list[Path]:
    """The file that `setting` names, or the files below that folder. As in Spark, `_` and `.` hide a name."""
    root = _required(source, setting)
    if not root.is_dir():
        return [root]
    ranges = [(int(text.partition("-")[0]), int(text.rpartition("-")[2])) for text in source.files]
    files = []
    for file in sorted(root.rglob("*")):
        hidden = any(part.startswith(("_", ".")) for part in file.relative_to(root).parts)
        numbers = [int(digits) for digits in re.findall(r"\d+", file.name.partition(".")[0])[-1:]]
        selected = not ranges or any(first <= number <= last for first, last in ranges for number in numbers)
        if file.name.lower().endswith(endings) and file.is_file() and selected and not hidden:
            files.append(file)
    if not files:
        wanted = " or ".join(f"*{ending}" for ending in endings)
        raise SrlError(f"{root} holds no {wanted} file{' in those ranges' if ranges else ''}. Check `{setting}`.")
    return files


def _with_sound_frames(sentence: Sentence, source: Source, skipped: Counter[str]) -> Sentence:
    """One frame a predicate, in text order, and none whose spans overlap."""
    frames: dict[int, Frame] = {}
    for frame in sentence.frames:
        if source.verbs_only and sentence.tags and not sentence.tags[frame.predicate].startswith("V"):
            skipped["the predicate is no verb"] += 1
        elif frame.predicate in frames:
            skipped["the predicate is labelled twice"] += 1
        elif spans_overlap([Span("V", frame.predicate, frame.predicate + 1), *frame.arguments]):
            skipped["spans overlap"] += 1
        else:
            frames[frame.predicate] = frame
    complete = all(frame.predicate in frames for frame in sentence.frames)
    return replace(
        sentence,
        frames=[frames[predicate] for predicate in sorted(frames)],
        all_predicates=sentence.all_predicates and source.all_predicates and complete,
        all_roles=sentence.all_roles and source.all_roles,
    )
