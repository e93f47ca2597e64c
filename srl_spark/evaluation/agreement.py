"""How far the two labellings of the Chinese corpus agree: `python -m srl_spark.evaluation.agreement`."""

from pathlib import Path

from srl_spark.corpora.standoff import FOLDER, read_entries
from srl_spark.evaluation.scorer import Match, Propositions, Scores, join_pieces


def _propositions(path: Path) -> dict[str, Propositions]:
    return {
        entry.id: {predicate: join_pieces(predicate, None, spans) for predicate, spans in entry.frames.items()}
        for entry in read_entries(path)
    }


def agreement(folder: Path = FOLDER) -> dict[str, float]:
    """F1 is the same whichever labelling is taken as gold."""
    first, second = _propositions(folder / "test.tsv"), _propositions(folder / "second.tsv")
    matches = [
        Match(first[name].get(predicate), second[name].get(predicate))
        for name in second
        for predicate in first[name] | second[name]
    ]
    every, shared = Scores.of(matches), Scores.of([match for match in matches if match.gold and match.predicted])
    return {
        "Predicates, F1": every.predicates.f1,
        "Arguments of the predicates that both mark, F1": shared.overall.f1,
        "Arguments of all predicates, F1": every.overall.f1,
        "Identical frames, among the predicates that both mark": shared.perfect.accuracy,
    }


if __name__ == "__main__":
    for measure, value in agreement().items():
        print(f"| {measure} | {value:.1f} |")
