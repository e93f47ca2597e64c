"""Speed on one pinned core: each stage, each way in, and the peers. `make bench` runs it; see docs/performance.md.

The text is that of the test splits, on which nothing was tuned. Nothing caches results for repeated text.
"""

import argparse
import cProfile
import importlib.util
import os
import pstats
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import groupby
from pathlib import Path

import pyarrow as pa
from nightly_support import submit, write_corpus

import srl_spark
from srl_spark.corpora.registry import read_source
from srl_spark.corpora.source import Source
from srl_spark.spark.session import spark_session
from srl_spark.syntax.analysis import TrainedPredictor

PEERS = {"en": "en_core_web_sm", "zh": "zh_core_web_md"}
STAGES = {
    "tokenize": "tokens and sentences",
    "make_batch": "spelling columns",
    "parse": "parser",
    "_predicates": "predicates and rolesets",
    "find_arguments": "arguments",
    "frame_structs": "Arrow output",
}


def seconds(work, repeats=5):
    """The median of several runs."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


class Sample:
    def __init__(self, language):
        self.language = language
        self.gold = read_source(Source(format="ewt" if language == "en" else "zh-corpus", split="test"))
        self.sentences = [sentence.text for sentence in self.gold]
        if language == "en":
            self.documents = [" ".join(s.text for s in group) for _, group in groupby(self.gold, lambda s: s.document)]
            self.unit, self.size = "words", sum(len(sentence.words) for sentence in self.gold)
        else:
            self.documents = ["".join(self.sentences[i : i + 10]) for i in range(0, len(self.sentences), 10)]
            self.unit, self.size = "characters", sum(map(len, self.sentences))

    def report(self, name, elapsed, copies=1):
        rate = self.size * copies / elapsed
        print(f"{self.language}  {name:<46}{rate:>12,.0f} {self.unit}/s", flush=True)
        return rate


def against_spacy(sample):
    """In alternation, so that both meet the same machine."""
    import spacy

    peer = spacy.load(PEERS[sample.language], enable=["tok2vec", "tagger", "parser"])
    labeler, rows = srl_spark.load(), pa.array(sample.documents * 8)
    labeler.label_arrow(rows)
    list(peer.pipe(sample.documents))
    ours, theirs = [], []
    for _ in range(5):
        ours.append(seconds(lambda: labeler.label_arrow(rows), 1))
        theirs.append(seconds(lambda: list(peer.pipe(sample.documents, batch_size=32)), 1))
    rate = sample.report("label_arrow, documents, default settings", statistics.median(ours), 8)
    ratio = rate / sample.report(f"{PEERS[sample.language]}, tagger and parser", statistics.median(theirs))
    print(f"{sample.language}  {ratio:.1f} times spaCy")
    return rate


def against_bert(sample, rate):
    """The encoder alone, once a verb, in batches of like length. Its weights do not change its speed."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    torch.set_num_threads(1)
    name = "google-bert/bert-base-uncased"
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name).eval()
    gold = sample.gold[::10]
    texts = sorted((s.text for s in gold for frame in s.frames if s.tags[frame.predicate].startswith("V")), key=len)
    batches = [tokenizer(texts[i : i + 16], padding=True, return_tensors="pt") for i in range(0, len(texts), 16)]
    with torch.inference_mode():
        elapsed = seconds(lambda: [model(**batch) for batch in batches], 1)
    theirs = sample.report("BERT-base, once a verb", elapsed, sum(len(s.words) for s in gold) / sample.size)
    print(f"en  {rate / theirs:,.0f} times BERT")


def stages(sample):
    labeler, rows = srl_spark.load(sample.language), pa.array(sample.documents * 8)
    labeler.label_arrow(rows)
    spent, tag = {}, TrainedPredictor.tag

    def timed_tag(predictor, stage, instances):
        start = time.perf_counter()
        labels = tag(predictor, stage, instances)
        spent[stage] = spent.get(stage, 0) + time.perf_counter() - start
        return labels

    TrainedPredictor.tag = timed_tag
    with cProfile.Profile() as profile:
        total = seconds(lambda: labeler.label_arrow(rows), 1)
    TrainedPredictor.tag = tag
    for (_, _, function), (*_, cumulative, _) in pstats.Stats(profile).stats.items():
        if function in STAGES:
            spent[STAGES[function]] = max(cumulative, spent.get(STAGES[function], 0))
    spent["the rest"] = total - sum(spent.values())
    for stage, elapsed in spent.items():
        print(f"{sample.language}    {stage:<26}{1e9 * elapsed / sample.size / 8:>7.0f} ns{elapsed / total:>6.0%}")


def ways_in(sample):
    labeler, whole = srl_spark.load(), "\n\n".join(sample.documents * 8)
    labeler.label(sample.documents[0])
    for name, rows in (("short rows", pa.array(sample.sentences * 8)), ("one long document", pa.array([whole]))):
        sample.report(f"label_arrow, {name}", seconds(lambda rows=rows: labeler.label_arrow(rows), 3), 8)
    sample.report("label, documents", seconds(lambda: list(map(labeler.label, sample.documents)), 3))
    sample.report("label, one long document", seconds(lambda: labeler.label(whole), 1), 8)
    for name, call, inputs in (
        ("label", labeler.label, sample.sentences),
        ("label_tokens", labeler.label_tokens, [sentence.words for sentence in sample.gold]),
    ):
        times = sorted(seconds(lambda call=call, item=item: call(item), 1) for item in inputs)
        median, slow = (1000 * times[int(share * len(times))] for share in (0.5, 0.95))
        print(f"{sample.language}  {name}, one sentence: median {median:.2f} ms, 95th percentile {slow:.2f} ms")

    def run(*arguments, text="", **environment):
        options = {"input": text, "text": True, "check": True, "capture_output": True, "env": os.environ | environment}
        return lambda: subprocess.run(arguments, **options)

    command = (Path(sys.executable).with_name("srl-spark"), "label")
    for name, lines in (("short rows", sample.sentences), ("documents", sample.documents)):
        piped = run(*command, "--output-format", "jsonl", text="\n".join(lines * 20))
        sample.report(f"srl-spark label, {name}, with start-up", seconds(piped, 1), 20)
    with tempfile.TemporaryDirectory() as empty:
        cold = seconds(run(*command, sample.sentences[0], NUMBA_CACHE_DIR=empty), 1)
    warm = seconds(run(*command, sample.sentences[0]), 3)
    print(f"{sample.language}  srl-spark label, one sentence: {warm:.2f} s, or {cold:.1f} s with no compile cache")


def on_spark(sample):
    """On the same one core, which the JVM and the Python worker share."""
    shapes = {"short rows": sample.sentences * 80, "long documents": ["\n\n".join(sample.documents)] * 80}
    shapes["one sentence"] = sample.sentences[:1]

    def report(way, name, elapsed):
        if name == "one sentence":
            print(f"{sample.language}  {way}, one sentence: {elapsed:.1f} s")
        else:
            sample.report(f"{way}, {name}", elapsed, 80)

    with tempfile.TemporaryDirectory() as scratch:
        corpora = {name: write_corpus(Path(scratch, name), rows, 1) for name, rows in shapes.items()}
        for name, corpus in corpora.items():
            start = time.perf_counter()
            submit(corpus, Path(scratch, f"{name} out"), spark=("--master", "local[1]")).finish()
            report("the job, with start-up", name, time.perf_counter() - start)
        with spark_session("speed") as spark:

            def annotate(corpus):
                srl_spark.annotate(spark.read.parquet(str(corpus))).write.mode("overwrite").format("noop").save()

            annotate(corpora["one sentence"])
            for name, corpus in corpora.items():
                report("annotate(df), Spark running", name, seconds(lambda corpus=corpus: annotate(corpus), 1))


def hostile_input():
    labeler = srl_spark.load("en")
    labeler.label("Warm up.")
    pieces = {"no full stop": "he said that ", "one token": "a", "emoji": "😀😁", "controls": "a\x01", "lines": "A\n"}
    for name, piece in pieces.items():
        rows = [pa.array([piece * count]) for count in (20_000, 200_000)]
        small, large = (seconds(lambda row=row: labeler.label_arrow(row), 1) for row in rows)
        print(f"en  {name}: {small:.3f} s; ten times as long: {large:.3f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--language", choices=PEERS, action="append")
    parser.add_argument("--quick", action="store_true", help="only spaCy and the stages")
    options = parser.parse_args()
    if len(cores := os.sched_getaffinity(0)) > 1:  # start again, so that every library sizes its pools to one core
        os.sched_setaffinity(0, {max(cores)})
        os.execv(sys.executable, [sys.executable, *sys.argv])
    for sample in map(Sample, options.language or PEERS):
        rate = against_spacy(sample)
        stages(sample)
        if not options.quick:
            ways_in(sample)
            if sample.language == "en":
                hostile_input()
                on_spark(sample)
                if importlib.util.find_spec("transformers"):
                    against_bert(sample, rate)


if __name__ == "__main__":
    main()
