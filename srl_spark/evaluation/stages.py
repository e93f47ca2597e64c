"""Scores of the stages before the roles, on gold tokens, for each layer that the corpus has."""

from collections.abc import Sequence

from srl_spark.corpora.dependencies import with_dependencies
from srl_spark.corpora.sentence import Sentence
from srl_spark.evaluation.counts import Counts, Share


def score_stages(gold: Sequence[Sentence], analysed: Sequence[Sentence], language: str) -> dict[str, Counts | Share]:
    pairs = list(zip(gold, analysed, strict=True))
    stages = {"tags": _same_cells(pairs, "tags"), "lemmas": _same_cells(pairs, "lemmas"), **_parses(pairs, language)}
    scored: dict[str, Counts | Share] = {name: share for name, share in stages.items() if share.total}
    return scored | _entities(pairs)


def _same_cells(pairs: list[tuple[Sentence, Sentence]], layer: str) -> Share:
    layers = [(getattr(gold, layer), getattr(found, layer)) for gold, found in pairs]
    return Share.of(
        a.lower() == b.lower() for gold, found in layers for a, b in zip(gold or [], found or [], strict=False)
    )


def _parses(pairs: list[tuple[Sentence, Sentence]], language: str) -> dict[str, Share]:
    """The parser follows its teacher's scheme. UD's trees are too far from that; the head rules' are near it."""
    arcs = [
        (wanted, got)
        for gold, found in pairs
        if gold.phrases
        for wanted, got in zip(_arcs(with_dependencies(gold, language)), _arcs(found), strict=False)
        if wanted[1] != "punct"
    ]
    return {
        "heads_against_head_rules": Share.of(wanted[0] == got[0] for wanted, got in arcs),
        "relations_against_head_rules": Share.of(wanted == got for wanted, got in arcs),
    }


def _arcs(sentence: Sentence) -> list[tuple[int, str]]:
    return list(zip(sentence.heads or [], sentence.relations or [], strict=True))


def _entities(pairs: list[tuple[Sentence, Sentence]]) -> dict[str, Counts]:
    """Only the types that the corpus labels."""
    labelled = [(gold, found) for gold, found in pairs if gold.entities is not None]
    wanted = {(row, span) for row, (gold, _) in enumerate(labelled) for span in gold.entities or []}
    got = {(row, span) for row, (_, found) in enumerate(labelled) for span in found.entities or []}
    by_type = {
        f"entities_{label.lower()}": Counts.of(*({e for e in side if e[1].label == label} for side in (wanted, got)))
        for label in sorted({span.label for _, span in wanted})
    }
    return {"entities": sum(by_type.values(), Counts()), **by_type} if by_type else {}
