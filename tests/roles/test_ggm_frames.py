import pytest

import srl_spark


@pytest.fixture(scope="module")
def labeler():
    return srl_spark.load("zh")


def frames(srl):
    return {f["predicate"]["text"]: {a["role"]: a["text"] for a in f["arguments"]} for f in srl["frames"]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("我买书，他买笔。", [{"ARG0": "我", "ARG1": "书"}, {"ARG0": "他", "ARG1": "笔"}]),
        ("🎉我们赢了👍", [{"ARG0": "我们"}]),
        ("天气很冷。", [{"ARG0": "天气", "ARGM-ADV": "很"}]),
        ("她是我的老师。", [{"ARG0": "她", "ARG1": "我的老师"}]),
        ("我们有三个孩子。", [{"ARG0": "我们", "ARG1": "三个孩子"}]),
        ("他把房子卖了。", [{"ARG0": "他", "ARG1": "房子"}]),
        ("他被老师批评了。", [{"ARG1": "他", "ARG0": "老师"}]),
        ("小偷被警察逮捕了。", [{"ARG1": "小偷", "ARG0": "警察"}]),
        ("小王昨天买了一本书。", [{"ARG0": "小王", "ARGM-TMP": "昨天", "ARG1": "一本书"}]),
        ("他昨天在北京参加了会议。", [{"ARG0": "他", "ARGM-TMP": "昨天", "ARGM-LOC": "在北京", "ARG1": "会议"}]),
    ],
)
def test_frames(labeler, text, expected):
    found = labeler.label(text)["frames"]
    assert [{argument["role"]: argument["text"] for argument in frame["arguments"]} for frame in found] == expected


def test_offsets_count_code_points(labeler):
    (frame,) = labeler.label("😀我喜欢猫")["frames"]
    assert (frame["predicate"]["start"], frame["predicate"]["end"]) == (2, 4)
    assert [(a["role"], a["start"], a["end"]) for a in frame["arguments"]] == [("ARG0", 1, 2), ("ARG1", 4, 5)]


def test_doubt_about_the_words_lowers_the_scores(labeler):
    (raw,), (given,) = labeler.label("她扫码。")["frames"], labeler.label_tokens(["她", "扫", "码", "。"])["frames"]
    assert 0 < raw["score"] < given["score"]
    assert 0 < raw["arguments"][0]["score"] < given["arguments"][0]["score"]


def without_text(value):
    if isinstance(value, dict):
        return {key: without_text(item) for key, item in value.items() if key != "text"}
    return list(map(without_text, value)) if isinstance(value, list) else value


@pytest.mark.parametrize(
    ("text", "twin"),
    [
        ("這家公司後來發佈了「雲端」軟體，並帶著員工學習。", "这家公司后来发布了“云端”软体，并带着员工学习。"),
        ("ＩＢＭ在２０２０年收购了它！", "IBM在2020年收购了它!"),
    ],
)
def test_other_scripts_get_the_frames_of_their_twins(labeler, text, twin):
    srl = labeler.label(text)
    assert srl["frames"]
    assert without_text(srl) == without_text(labeler.label(twin))
    assert all(predicate in text for predicate in frames(srl))
