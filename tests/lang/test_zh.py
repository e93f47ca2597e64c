import jieba
import pyarrow as pa
import pytest

import srl_spark
from srl_spark.bundle import Bundle
from srl_spark.lang.zh.tokenizer import FINAL, Field, Segmenter, find_pieces
from srl_spark.lang.zh.words import read_entries
from srl_spark.text.characters import Alphabet, read_text


@pytest.fixture(scope="module")
def labeler():
    return srl_spark.load("zh", tokens=True)


def pieces(labeler, text, layer="tokens"):
    return [text[span["start"] : span["end"]] for span in labeler.label(text)[layer]]


@pytest.mark.parametrize(
    "words",
    [
        "我们 明天 去 北京 。",
        "我們 明天 去 台北 。",
        "我们 用 Python 写 了 程序",
        "他 用 Python 写 了 程序",
        "小王 昨天 来 了",
        "他 洗 鞋 ， 我 切 瓜 。",
        "价格 是 3.5 元",
        "人口 有 1,200 人",
        "访问 https://example.org/a?b=1 网站",
        "😀 我 喜欢 猫 😀",
        "答案 是 １２ ， ３４",
        "好 …… 走 吧",
    ],
)
def test_words(labeler, words):
    assert pieces(labeler, words.replace(" ", "")) == words.split()


def test_no_word_spans_a_space(labeler):
    assert pieces(labeler, "我 喜\u3000欢 New York") == ["我", "喜", "欢", "New", "York"]


def test_the_route_is_jiebas():
    text = "南京市长江大桥昨天研究生命起源的科学家结婚的和尚未结婚的"
    parts = Bundle.read("zh").parts()
    characters = read_text(pa.array([text], pa.large_string()), Alphabet(**parts["alphabet"]))
    places = Segmenter(parts, ()).instances(characters, find_pieces(characters)).fields[:, Field.place]
    words = "".join(character + " " * (place & FINAL) for character, place in zip(text, places, strict=True)).split()
    assert words == jieba.lcut(text, HMM=False)


def test_user_words_stay_whole_in_either_script(labeler, tmp_path):
    (tmp_path / "words.txt").write_text(
        "\ufeff蓝色的猫 5 n\n蓝色的\nc++语言\nEdu Trust认证 2000\n\n喜欢蓝 0\n", "utf-8"
    )
    custom = srl_spark.load("zh", tokens=True, user_dict=[tmp_path / "words.txt"])
    assert "蓝色的猫" not in pieces(labeler, "我喜欢蓝色的猫")
    assert pieces(custom, "我喜欢蓝色的猫") == ["我", "喜欢", "蓝色的猫"]
    assert pieces(custom, "我喜歡藍色的貓") == ["我", "喜歡", "藍色的貓"]
    assert {"C++语言", "Edu Trust认证"} <= set(pieces(custom, "他学C++语言，通过了Edu Trust认证"))


def test_a_dictionary_line_may_lack_its_frequency_or_its_tag():
    assert read_entries(["云计算 5\r\n凱特琳 nz\n", "创新办 3 i\n台中\n删除 0"]) == {
        "云计算": (5, ""),
        "凱特琳": (1, "nz"),
        "创新办": (3, "i"),
        "台中": (1, ""),
    }


@pytest.mark.parametrize(
    "sentences",
    [
        ["下雨了。", "你去吗？！", "我不去"],
        ["他说：“走吧。”", "“好。”", "我们走了。"],
        ["我读了《你好吗？》这本书。", "很好看."],
        ["标题\n", "正文在这里，\n还没有完。"],
        ["字" * 40 + "\n接着写。"],
    ],
)
def test_sentences(labeler, sentences):
    assert pieces(labeler, "".join(sentences), "sentences") == [sentence.strip() for sentence in sentences]


def test_lemmas_are_simplified_words(labeler):
    tokens = labeler.label_tokens(["他", "看", "著", "著名", "的", "電影"])["tokens"]
    assert [token["lemma"] for token in tokens] == ["他", "看", "着", "著名", "的", "电影"]
