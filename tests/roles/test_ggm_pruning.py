import numpy as np

from srl_spark.linear.symbols import symbols
from srl_spark.roles.ggm_features import Field, candidate_instances
from srl_spark.roles.ggm_pruning import SHAPES, Candidate, Pruning, prune
from srl_spark.syntax.dependencies import heads_to_dependencies
from srl_spark.syntax.tree import brackets_to_tree, dependencies_to_tree
from srl_spark.text.batch import COLUMNS, Column, Kind

XUE, WIDE = (Pruning(wide, np.ones(SHAPES, bool)) for wide in (False, True))


def make_columns(words, tags, relations=None):
    columns = np.zeros((len(words.split()), len(COLUMNS)), np.int64)
    columns[:, Column.word], columns[:, Column.tag] = symbols(words.split()), symbols(tags.split())
    columns[:, Column.kind] = [Kind.PUNCTUATION if tag == "PU" else Kind.NOUN for tag in tags.split()]
    columns[:, Column.relation] = symbols(relations.split()) if relations else 0
    return columns


def parsed(words, tags, relations, heads):
    columns = make_columns(words, tags, relations)
    return columns, dependencies_to_tree(columns, heads_to_dependencies(np.array(heads)))


def texts(words, columns, tree, predicate, pruning):
    rows = prune(columns, tree, np.array([predicate]), pruning).rows
    assert (np.diff(rows[:, Candidate.end]) >= 0).all()
    return sorted("".join(words.split()[start:end]) for start, end in rows[:, :2])


def test_xue_keeps_sisters_and_the_children_of_prepositional_ones_but_no_conjunct():
    words, tags = "警察 在 现场 调查 原因 并 拍照 。", "NN P NN VV NN CC VV PU"
    phrases = [("IP", 0, 8), ("NP", 0, 1), ("VP", 1, 7), ("VP", 1, 5), ("PP", 1, 3), ("NP", 4, 5), ("VP", 6, 7)]
    tree = brackets_to_tree(tags.split(), phrases, np.array([3, 2, 3, -1, 3, 6, 3, 3]))
    assert tree.heads[8:].tolist() == [3, 0, 3, 3, 2, 4, 6]
    assert tree.children[tree.offsets[11] : tree.offsets[12]].tolist() == [12, 3, 13]
    expected = ["警察", "在现场", "在", "现场", "原因", "并"]
    assert texts(words, make_columns(words, tags), tree, 3, XUE) == sorted(expected)


def test_wide_pruning_finds_the_complement_that_a_copula_depends_on():
    words = "这 是 新 问题"
    columns, tree = parsed(words, "PN VC JJ NN", "nsubj cop amod ROOT", [3, 3, 3, -1])
    assert texts(words, columns, tree, 1, XUE) == sorted(["这", "新", "问题"])
    assert texts(words, columns, tree, 1, WIDE) == sorted(["这", "新", "问题", "新问题"])
    assert texts(words, columns, tree, 1, Pruning(True, np.zeros(SHAPES, bool))) == []
    assert len(texts(words, columns, tree, 1, WIDE._replace(limit=2))) == 2


def test_a_span_loses_the_marks_at_its_ends_unless_their_partners_are_inside():
    words = "读 小说 《 家 》 。"
    columns, tree = parsed(words, "VV NN PU NN PU PU", "ROOT dobj punct dep punct punct", [-1, 0, 3, 1, 3, 1])
    assert texts(words, columns, tree, 0, XUE) == ["小说《家》"]


def test_only_a_clause_with_ba_has_paths_to_it():
    columns, tree = parsed(
        "他 把 书 卖 他 来", "PN BA NN VV PN VV", "nsubj aux:ba dep ROOT nsubj ROOT", [3, 3, 3, -1, 5, -1]
    )
    predicates = np.array([3, 5])
    fields = candidate_instances(columns, tree, predicates, prune(columns, tree, predicates, XUE)).fields
    assert fields[:, Field.head].tolist() == [0, 1, 2, 4]
    assert len(set(fields[:3, Field.ba_path])) == 3
    assert fields[:, Field.ba_path].astype(bool).tolist() == [True, True, True, False]
    assert not fields[:, Field.bei_path].any()
    assert fields[0, Field.path] == fields[3, Field.path] != fields[2, Field.path]
