"""`srl-spark label`: label a few texts, or a stream of them, without Spark."""

import codecs
import io
import sys
from collections.abc import Iterator
from itertools import count
from typing import Annotated, Any, Literal, cast

import typer
from pydantic import Field

from srl_spark.cli.options import with_settings
from srl_spark.errors import SrlError
from srl_spark.settings import LabelSettings, Settings

_READ_BYTES = 1 << 17


class _Own(Settings):
    model: tuple[str, ...] = Field((), description="en, zh or a model folder. By default, the shipped models.")
    input_format: Literal["lines", "document", "tokens"] = Field(
        "lines", description="Standard input is one text a line, one text in all, or one tokenised sentence a line."
    )
    output_format: Literal["text", "jsonl", "allennlp", "conll2005"] = Field(
        "text", description="Frames to read, JSON Lines, AllenNLP's JSON, or CoNLL-2005 columns."
    )


class LabelCommandSettings(LabelSettings, _Own):
    def labelling(self) -> LabelSettings:
        values = self.model_dump(include=set(LabelSettings.model_fields))
        return LabelSettings.of(values | {"tokens": self.tokens or self.output_format in ("allennlp", "conll2005")})


@with_settings(LabelCommandSettings)
def label(
    settings: LabelCommandSettings,
    texts: Annotated[
        list[str] | None, typer.Argument(metavar="TEXT", help="Texts in quotes. Without any, standard input.")
    ] = None,
) -> None:
    """Label texts and print their frames. Needs neither Spark nor Java."""
    from rich.console import Console

    from srl_spark.display.formats import WRITERS
    from srl_spark.display.terminal import print_sentences
    from srl_spark.display.views import view_text

    # Bytes that were not UTF-8 are echoed as "?".
    cast(io.TextIOWrapper, sys.stdout).reconfigure(encoding="utf-8", errors="replace")
    console, numbers, failed = Console(), count(1), 0
    for batch in _labelled(_batches(texts, settings.input_format == "document"), settings):
        for (text, srl), number in zip(batch, numbers, strict=False):
            if srl["error"]:
                failed += 1
                print(f"text {number}: {srl['error']['message']}", file=sys.stderr)
            if settings.output_format in WRITERS:
                sys.stdout.write(WRITERS[settings.output_format](text, srl))
            elif not srl["error"]:
                print_sentences(console, view_text(text, srl))
        sys.stdout.flush()
    if failed:
        raise SrlError(f"{failed:,} text(s) could not be labelled; each is named above.")


def _batches(texts: list[str] | None, whole: bool) -> Iterator[list[str]]:
    """A batch is the lines that have arrived: many from a file, one from someone who types."""
    if texts and texts != ["-"]:
        yield texts
        return
    if sys.stdin.isatty():
        print("Type a text and press Enter. Ctrl-D ends.", file=sys.stderr)
    source = cast(io.BufferedReader, sys.stdin.buffer)
    decoder = codecs.getincrementaldecoder("utf-8-sig")("surrogateescape")
    if whole:
        yield [decoder.decode(source.read(), final=True)]
        return
    newlines, unfinished = io.IncrementalNewlineDecoder(decoder, translate=True), ""
    while chunk := source.read1(_READ_BYTES):
        *lines, unfinished = (unfinished + newlines.decode(chunk)).split("\n")
        yield lines
    if unfinished := unfinished + newlines.decode(b"", final=True):
        yield unfinished.removesuffix("\n").split("\n")


def _labelled(batches: Iterator[list[str]], settings: LabelCommandSettings) -> Iterator[Iterator[tuple[str, Any]]]:
    import pyarrow as pa

    from srl_spark.labeler import Kit
    from srl_spark.linear.jit import before_compiling

    def raw(texts: list[str]) -> list[bytes]:
        """Escaped bytes stay invalid, for the labeler to report."""
        return [text.encode(errors="surrogatepass") for text in texts]

    notice = "Compiling for this machine. This happens once, and takes about half a minute."
    with before_compiling(lambda: print(notice, file=sys.stderr)):
        labeler = Kit.gather(settings.model or None, settings.labelling()).open()
        for texts in batches:
            if settings.input_format == "tokens":
                rows = pa.array([raw(text.split()) for text in texts], pa.list_(pa.large_binary()))
                texts = [" ".join(text.split()) for text in texts]
            else:
                rows = pa.array(raw(texts), pa.large_binary())
            yield zip(texts, labeler.label_arrow(rows).to_pylist(), strict=True)
