"""`python -m srl_spark.training.chinese_baseline [SPLIT]`: the silver rules' scores, with predicates given."""

import sys
from dataclasses import replace

from srl_spark.corpora.registry import Source, read_source
from srl_spark.corpora.sentence import Sentence
from srl_spark.evaluation.counts import Counts
from srl_spark.evaluation.scorer import score_frames
from srl_spark.labeler import Labeler, load
from srl_spark.training.chinese_rules import silver_frames


def score_rules(labeler: Labeler, gold: list[Sentence]) -> Counts:
    """The rules read the labeler's own trees, and its lemmas, which are in simplified script."""
    parses = labeler.analyse([sentence.words for sentence in gold])
    frames = [
        silver_frames(replace(parse, words=parse.lemmas or []), [frame.predicate for frame in sentence.frames])
        for sentence, parse in zip(gold, parses, strict=True)
    ]
    return score_frames(gold, frames).overall


if __name__ == "__main__":
    for corpus in ("zh-corpus", "duconv"):
        source = Source.of({"format": corpus, "split": sys.argv[1] if sys.argv[1:] else "test"})
        print(corpus, score_rules(load("zh"), read_source(source)).to_json())
