"""English argument F1 on EWT dev, tokens and predicates given, by kind of text. Needs `make data`."""

from dataclasses import replace

import srl_spark
from srl_spark.corpora.registry import Source, read_source
from srl_spark.evaluation.report import evaluate


def recased(sentences, change):
    return [replace(sentence, words=list(map(change, sentence.words)), text=None) for sentence in sentences]


def main():
    labeler, dev = srl_spark.load("en"), read_source(Source(format="ewt", split="dev"))
    kinds = {
        "as written": dev,
        "all lower case": recased(dev, str.lower),
        "every word capitalised, as in a headline": recased(dev, str.capitalize),
        "all capitals": recased(dev, str.upper),
        "questions only": [sentence for sentence in dev if "?" in sentence.words[-1]],
    }
    for name, gold in kinds.items():
        print(f"{name}: {evaluate(labeler, gold).sections['predicates_given'].scores.overall.f1:.1f}")


if __name__ == "__main__":
    main()
