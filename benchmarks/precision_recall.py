"""Draw docs/precision-recall.png: what each `--min-score` gives on the test splits. Needs `make data`."""

from pathlib import Path

from matplotlib.figure import Figure

import srl_spark
from srl_spark.corpora.registry import Source, read_source
from srl_spark.evaluation.report import evaluate

CURVES = [
    ("en", "ewt", "predicates_given", "English, predicates given"),
    ("en", "ewt", "sentences", "English, from raw text"),
    ("zh", "zh-corpus", "predicates_given", "Chinese (model-labelled), predicates given"),
]


def main():
    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.subplots()
    for language, corpus, condition, name in CURVES:
        report = evaluate(srl_spark.load(language), read_source(Source(format=corpus, split="test")))
        points = [point for point in report.to_json()[condition]["by_min_score"] if point["right"]]
        (line,) = axes.plot([p["recall"] for p in points], [p["precision"] for p in points], ".-", label=name)
        for point in points:
            if point["min_score"] in (0.5, 0.7, 0.8, 0.9):
                place = (point["recall"], point["precision"])
                axes.annotate(point["min_score"], place, (3, 3), textcoords="offset points", color=line.get_color())
    axes.set(xlabel="Recall (%)", ylabel="Precision (%)", title="Arguments kept by each minimum score")
    axes.grid(alpha=0.3)
    axes.legend(loc="lower left")
    figure.savefig(Path(__file__).parents[1] / "docs" / "precision-recall.png", dpi=110)


if __name__ == "__main__":
    main()
