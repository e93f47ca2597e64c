import pytest

from srl_spark.corpora.sentence import Frame, Sentence, Span
from srl_spark.training.chinese import ChineseResources, with_emoji
from srl_spark.training.chinese_rules import silver_frames
from srl_spark.training.chinese_words import PART, Splitter, group_words, joined_frames, split_parse


def parse(tokens):
    words, tags, relations, heads = map(list, zip(*(token.split("/") for token in tokens.split()), strict=True))
    return Sentence(words, tags=tags, relations=relations, heads=list(map(int, heads)))


@pytest.mark.parametrize(
    ("tokens", "expected"),
    [
        ("他/PN/nsubj/3 把/BA/aux:ba/3 书/NN/dep/3 卖/VV/ROOT/-1", ["ARG0=他 ARG1=书"]),
        ("书/NN/nsubjpass/3 被/LB/auxpass/3 他/PN/nsubj/3 卖/VV/ROOT/-1", ["ARG1=书 ARG0=他"]),
        ("这/PN/nsubj/3 是/VC/cop/3 新/JJ/amod/3 书/NN/ROOT/-1", ["ARG0=这 ARG1=新书"]),
        ("我/PN/nsubj/1 买/VV/acl/3 的/DEC/mark/1 书/NN/ROOT/-1", ["ARG0=我 ARG1=书"]),
        (
            "他/PN/nsubj/3 在/P/case/2 家/NN/nmod:prep/3 吃/VV/ROOT/-1 ，/PU/punct/3 会/VV/aux:modal/6 走/VV/conj/3",
            ["ARG0=他 ARGM-LOC=在家", "ARG0=他 ARGM-ADV=会"],
        ),
    ],
)
def test_silver_rules(tokens, expected):
    sentence = parse(tokens)
    found = [
        " ".join(f"{role}={''.join(sentence.words[start:end])}" for role, start, end in frame.arguments)
        for frame in silver_frames(sentence)
    ]
    assert found == expected


def test_words_are_joined_as_the_teacher_joins_them_unless_a_label_needs_them_apart():
    words = ["它", "位", "于", "湖南", "省", "很", "大"]
    frames = [Frame(1, None, (Span("ARG1", 3, 5),)), Frame(6, None, (Span("ARGM-ADV", 5, 6),))]
    groups = group_words(Sentence(words, frames=frames), words, ["它", "位于", "湖南省", "很大"])
    assert groups == [["它"], ["位", "于"], ["湖南", "省"], ["很"], ["大"]]
    assert joined_frames(frames, groups)[0] == Frame(1, None, (Span("ARG1", 2, 3),))


def test_a_tree_carries_over_to_finer_words():
    fine = split_parse(parse("位于/VV/ROOT/-1 湖南省/NR/dobj/0"), [["位", "于"], ["湖南", "省"]])
    assert (fine.heads, fine.relations) == ([-1, 0, 3, 0], ["ROOT", PART, PART, "dobj"])


def test_the_splitter_learns_words_and_suffixes():
    splitter = Splitter([["位", "于"], ["湖南", "省"], ["河北", "省"], ["山西", "省"], ["节省"]])
    assert list(map(splitter.split, ["位于", "云南省", "反省", "省"])) == [
        ["位", "于"],
        ["云南", "省"],
        ["反省"],
        ["省"],
    ]


def test_an_emoji_leaves_the_other_words_their_heads():
    places = set()
    for seed in range(30):
        found = with_emoji(parse("我/PN/nsubj/1 买/VV/ROOT/-1 书/NN/dobj/1"), seed)
        arcs = [(word, head >= 0 and found.words[head]) for word, head in zip(found.words, found.heads, strict=True)]
        places.add(place := found.tags.index("PU"))
        assert arcs.pop(place)[1] == "买我买书"[place]
        assert arcs == [("我", "买"), ("买", False), ("书", "买")]
    assert places == {0, 1, 2, 3}


def test_the_teacher_reads_simplified_text():
    assert ChineseResources().normalise("他看著「著名」的什么書") == "他看着“著名”的什么书"
