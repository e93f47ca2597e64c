"""Trains whole models on a toy treebank, with the shipped Chinese config's templates."""

from itertools import product
from pathlib import Path

import pytest

import srl_spark
from srl_spark.corpora.registry import read_source
from srl_spark.evaluation.report import evaluate
from srl_spark.evaluation.scorer import score_frames
from srl_spark.roles import open_role_model
from srl_spark.runner import run_here
from srl_spark.training.calibration import arguments_to_frames
from srl_spark.training.config import Config, read_config
from srl_spark.training.recipe import as_configured, fit_role_model, train_roles, train_upstream
from srl_spark.training.unseen import analyse_unseen

WORDS = {
    "zh": ("PN NT VV VV NN", "我 你 他 她", "昨天 今天", "会", "喜欢 学习 需要", "音乐 历史 汉语"),
    "en": ("PRP RB VBD VBN NN", "I you he she", "then soon", "had", "liked learned needed", "music history Chinese"),
}
BITS = [
    ("(TOP(IP(NP*)", "(ARG0*)"),
    ("(VP(ADVP*)", "(ARGM-TMP*)"),
    ("*", "*"),  # a verb that is neither a predicate nor an argument, so that each classifier sees both answers
    ("(VP*", "(V*)"),
    ("(NP*)))))", "(ARG1*)"),
]


def treebank(language):
    tags, *choices = map(str.split, WORDS[language])
    for number, words in enumerate(product(*choices)):
        yield f"#begin document (d{number}); part 000"
        for place, (word, tag, (bit, role)) in enumerate(zip(words, tags, BITS, strict=True)):
            predicate = f"{word} 01" if role == "(V*)" else "- -"
            brackets = bit.replace("IP", "S") if language == "en" else bit
            yield f"d{number} 0 {place} {word} {tag} {brackets} {predicate} - - * {role} -"
        yield "\n#end document"


@pytest.fixture(scope="module", params=WORDS)
def trained(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    (folder / "toy.gold_conll").write_text("\n".join(treebank(request.param)), "utf-8")
    sources = [{"format": "conll2012", "path": folder / "toy.gold_conll", "verbs_only": True}]
    values = read_config(Path(__file__).parents[2] / "conf/models/zh.toml").model_dump()
    values |= {"language": request.param, "teacher": "", "wordnet": False, "train": sources, "dev": sources, "test": []}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SRL_SPARK_DATA", str(folder))
        config = Config.of(values)
        yield config, train_upstream(config, run_here)


def retrained(trained, **settings):
    config, upstream = trained
    changed = config.model_copy(update={"ggm": config.ggm.model_copy(update=settings)})
    return train_roles(changed, upstream, run_here)


PAPER = {"pruning": "xue", "joint": False, "threshold": 0.0, "prior_weight": 1.0}


@pytest.mark.parametrize("settings", [{}, PAPER | {"model": "local"}, PAPER | {"estimate": "plain"}])
def test_each_model_learns_the_toy_treebank_from_raw_text_up(trained, settings, tmp_path):
    retrained(trained, **settings).write(tmp_path)
    labeler, gold = srl_spark.load(tmp_path), read_source(trained[0].dev[0])
    assert score_frames(gold, evaluate(labeler, gold).predicted).overall.f1 == 100
    (frame,) = labeler.label(("" if trained[0].language == "zh" else " ").join(gold[0].words))["frames"]
    assert [argument["role"] for argument in frame["arguments"]] == ["ARG0", "ARGM-TMP", "ARG1"]


def test_gold_trees(trained):
    config, upstream = trained
    config = config.model_copy(update={"ggm": config.ggm.model_copy(update=PAPER | {"trees": "gold"})})
    parts = upstream.parts | fit_role_model(config, upstream, run_here)
    sentences, analysis, gold, predicates = analyse_unseen(config.language, parts, upstream.corpus.dev)
    model = open_role_model(parts)
    arguments = model.label(as_configured(config, analysis, sentences), predicates)
    assert score_frames(sentences, arguments_to_frames(model.roles, arguments, gold, sentences)).overall.f1 == 100


def test_no_model_is_written_that_would_need_gold_trees(trained):
    with pytest.raises(srl_spark.SrlError, match="experiments"):
        retrained(trained, trees="gold")


def test_the_base_features_know_neither_the_predicate_nor_word_classes(trained):
    base = retrained(trained, word_classes=False, predicate_features=False).parts()
    for name in ("classification", "separation"):
        atoms = set(" ".join(base[name]["templates"]).split())
        assert "head.word" in atoms
        assert not atoms & {"predicate.lemma", "predicate.cluster", "verb_class", "head_wsc"}
    assert "predicate.lemma" in base["identification"]["templates"]
