from pathlib import Path

import pytest

from srl_spark.corpora.dependencies import with_dependencies
from srl_spark.corpora.sentence import Sentence
from srl_spark.corpora.treebank import read_trees
from srl_spark.errors import SrlError


@pytest.mark.parametrize(
    ("language", "tree", "expected"),
    [
        (
            "en",
            "(S (NP (DT The) (NN car)) (VP (MD will) (VP (VB be) (VP (VBN sold) (PP (IN to) (NP (NNP Bo)))))) (. .))",
            "det:car nsubj:sold aux:sold auxpass:sold ROOT:- prep:sold pobj:to punct:sold",
        ),
        (
            "en",
            "(S (NP (NNS Cats) (CC and) (NNS dogs)) (VP (VBP are) (RB not) (NP (NNS toys))))",
            "nsubj:are cc:Cats conj:Cats ROOT:- neg:are attr:are",
        ),
        (
            "en",
            "(S (NP (PRP I)) (VP (VBP know) (SBAR (IN that) (S (NP (NP (NNP Bo) (POS 's)) (NN dog)) (VP (VBD ran))))))",
            "nsubj:know ROOT:- mark:ran poss:dog case:Bo nsubj:ran ccomp:know",
        ),
        (
            "zh",
            "(IP (NP (PN 他)) (VP (PP (P 在) (NP (NR 北京))) (VP (VV 买) (AS 了) (NP (NN 书)))) (PU 。))",
            "nsubj:买 case:北京 nmod:prep:买 ROOT:- aux:asp:买 dobj:买 punct:买",
        ),
        (
            "zh",
            "(IP (NP (PN 这)) (VP (VC 是) (NP (CP (IP (NP (PN 我)) (VP (VV 写))) (DEC 的)) (NP (NN 信)))))",
            "nsubj:信 cop:信 nsubj:写 acl:信 mark:写 ROOT:-",
        ),
    ],
)
def test_head_rules(tmp_path: Path, language: str, tree: str, expected: str) -> None:
    (path := tmp_path / "tree.mrg").write_text(f"({tree})", encoding="utf-8")
    parsed = with_dependencies(next(read_trees(path)).to_sentence("", ""), language)
    arcs = zip(parsed.relations or [], parsed.heads or [], strict=True)
    assert " ".join(f"{relation}:{[*parsed.words, '-'][head]}" for relation, head in arcs) == expected


def test_words_outside_every_phrase_still_make_one_tree() -> None:
    assert with_dependencies(Sentence(["Hi", "!"], tags=["UH", "."], phrases=[]), "en").heads == [-1, 0]


def test_a_sentence_without_phrases_is_refused() -> None:
    with pytest.raises(SrlError, match="no constituent tree"):
        with_dependencies(Sentence(["Hi"]), "en")
