import gzip
import json
import logging
import shutil
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from srl_spark import schema
from srl_spark.corpora.fetch import locate
from srl_spark.corpora.registry import Source, read_source
from srl_spark.corpora.sentence import Sentence, Span
from srl_spark.corpora.unlabelled import read_line_text
from srl_spark.errors import SrlError

SAMPLES = Path(__file__).parent / "samples"


@pytest.fixture(autouse=True)
def samples(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """The data folder, holding a copy of the samples that a test may spoil."""
    monkeypatch.setenv("SRL_SPARK_DATA", str(tmp_path))
    return shutil.copytree(SAMPLES, tmp_path, dirs_exist_ok=True)


def read(format: str, path: str | None, **settings: object) -> list[Sentence]:
    return read_source(Source.of({"format": format, "path": path, **settings}))


def show(sentences: list[Sentence]) -> list[str]:
    return [
        f"{sentence.words[frame.predicate]}/{frame.roleset}"
        + "".join(f" [{role} {' '.join(sentence.words[start:end])}]" for role, start, end in frame.arguments)
        for sentence in sentences
        for frame in sentence.frames
    ]


def edit(path: Path, old: str, new: str) -> None:
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def test_pointers_lose_their_traces_and_gain_references_and_continuations() -> None:
    sentences = read("propbank", "prop.txt", trees="wsj")
    assert show(sentences) == [
        "barked/bark.01 [ARG0 The dog] [R-ARG0 that]",
        "woke/wake.02 [ARG0 The dog that barked] [ARG1 Ann] [C-V up]",
        "said/say.01 [ARG1 Prices] [ARG0 Bo] [C-ARG1 were cut by 1/2]",
        "cut/None [ARG1 Prices] [ARG2 by 1/2]",
        "sold/sell.01 [ARG0 Ann] [ARG1 the car]",
    ]
    assert sentences[2].tags == ["NNP", "VBD", "DT", "NN", "."]
    assert sentences[2].phrases == [("TOP", 0, 5), ("S", 0, 5), ("NP", 0, 1), ("VP", 1, 4), ("NP", 2, 4)]
    assert all(start < end for _, start, end in sentences[1].phrases or [])


def test_ranges_choose_files_by_number() -> None:
    assert [s.id for s in read("propbank", "prop.txt", trees="wsj", files=["2300-2399"])] == ["wsj_2301:0"]
    assert len(read("propbank", "prop.txt", trees="wsj", files=["1", "2400-2499"])) == 2


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("2:1-ARG1", "9:1-ARG1", "a pointer lies outside the tree"),
        ("2:1-ARG1", "2:9-ARG1", "a pointer lies outside the tree"),
        ("2:1-ARG1", "1:1-ARG1", "spans overlap"),
        ("2:1-ARG1", "2:1-ARGM-with", "a label is not a role"),
        ("mrg 0 4", "mrg 0 3", "the predicate is an empty element"),
    ],
)
def test_a_proposition_that_does_not_fit_its_tree_is_counted(
    samples: Path, caplog: pytest.LogCaptureFixture, old: str, new: str, reason: str
) -> None:
    edit(samples / "prop.txt", old, new)
    with caplog.at_level(logging.INFO, "srl_spark"):
        sentences = read("propbank", "prop.txt", trees="wsj")
    assert caplog.messages == [f"prop.txt: skipped 1: {reason}"]
    assert len(show(sentences)) == 4
    assert sum(not sentence.all_predicates for sentence in sentences) == 1


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030"])
def test_chinese_propbank(samples: Path, encoding: str) -> None:
    for path in (samples / "cpb.txt", samples / "ctb/chtb_001.fid"):
        path.write_text(path.read_text(encoding="utf-8"), encoding=encoding)
    assert show(read("chinese-propbank", "cpb.txt", trees="ctb", files=["001-040"], encoding=encoding)) == [
        "买/买.01 [ARG0 他] [ARGM-LOC 在 北京] [ARG1 书]",
        "写/写.01 [ARG0 我] [ARG1 信]",
        "长/长.01 [ARG0 我 写 的 信] [ARGM-ADV 很]",
    ]


def test_the_wrong_encoding_names_the_setting(samples: Path) -> None:
    (samples / "cpb.txt").write_text((SAMPLES / "cpb.txt").read_text(encoding="utf-8"), encoding="gb18030")
    with pytest.raises(SrlError, match=r"cpb\.txt.*set the encoding"):
        read("chinese-propbank", "cpb.txt", trees="ctb")


def test_release_files() -> None:
    sentences = read("propbank-release", "release.gold_conll")
    assert show(sentences) == ["gave/give_up.07 [ARG0 Ann] [C-V up] [ARGM-TMP today]"]
    assert sentences[1].words == ["Thanks"]


def test_conll2012_in_both_languages() -> None:
    english, chinese = read("conll2012", "ontonotes.v4_gold_conll")
    assert show([english, chinese]) == ["left/leave.01 [ARG0 Ann] [ARG1 New York]", "来/来.01 [ARG0 他]"]
    assert english.words[-1] == "."
    assert english.entities == [Span("PERSON", 0, 1), Span("LOCATION", 2, 4)]


def test_conll2005_from_words_and_zipped_props(samples: Path) -> None:
    (samples / "wsj.props.gz").write_bytes(gzip.compress((samples / "wsj.props").read_bytes()))
    assert show(read("conll2005", "wsj.props.gz", words="wsj.words")) == [
        "said/None [ARG1 Prices] [ARG0 Bo] [C-ARG1 fell]",
        "fell/None [ARG1 Prices]",
        "rose/None [ARG1 # 5]",
    ]


def test_conll2005_from_one_file_with_syntax_and_senses() -> None:
    (sentence,) = read("conll2005", "wsj.conll")
    assert show([sentence]) == ["fell/fall.01 [ARG1 Prices] [ARGM-TMP today]"]
    assert sentence.tags == ["NNS", "VBD", "NN"]
    assert ("VP", 1, 3) in (sentence.phrases or [])


def test_duconv_keeps_core_roles_in_the_predicates_own_turn() -> None:
    sentences = read("duconv", "chat.csrl")
    assert [sentence.text for sentence in sentences] == ["你喜欢小猫吗", "现在喜欢，我养过"]
    assert show(sentences) == ["喜欢/None [ARG0 你] [ARG1 小猫]", "喜欢/None", "养/None [ARG0 我]"]
    assert not any(sentence.all_roles or sentence.all_predicates for sentence in sentences)


def test_prose_brings_its_own_words_and_tags() -> None:
    first, second = read("zh-prose", "prose.tsv")
    assert (first.text, first.tags, first.document) == ("他买了1/2斤", ["PN", "VV", "AS", "CD", "M"], second.document)
    assert show([first, second]) == ["买/None [ARG0 他] [ARG1 1/2 斤]"]


def test_text_for_the_teacher_comes_a_sentence_a_line(samples: Path) -> None:
    (samples / "own.txt").write_bytes("\ufeffWho\xa0won?\r\n\r\n Nobody  did. ".encode())
    assert list(read_line_text(samples / "own.txt")) == ["Who won?", "Nobody did."]
    assert next(read_line_text(locate(Path("checkout:corpus/en/questions.txt")))).endswith("?")


def test_uner() -> None:
    assert read("uner", "names.iob2")[0].entities == [Span("PERSON", 0, 1), Span("LOCATION", 2, 4)]


def write_conllu(path: Path, name: str, text: str, words: list[str]) -> None:
    rows = "".join(f"{n}\t{word}\t{word}\tX\tX\t_\t{n - 1}\tdep\t_\t_\n" for n, word in enumerate(words, start=1))
    path.parent.mkdir(parents=True)
    path.write_text(f"# newdoc id = doc\n# sent_id = {name}\n# text = {text}\n{rows}\n", encoding="utf-8")


def test_stand_off_labels_join_the_treebanks_words(samples: Path) -> None:
    write_conllu(samples / "UD_Chinese-HK/zh_hk-ud-test.conllu", "3", "Bo 喜歡小貓", ["Bo", "喜歡", "小", "貓"])
    (samples / "dev.tsv").write_text("hk:3\tV=3-5 ARG0=0-2 ARG1=5-7\n")
    assert show(read("zh-corpus", ".", split="dev")) == ["喜歡/None [ARG0 Bo] [ARG1 小 貓]"]
    edit(samples / "dev.tsv", "0-2", "0-1")
    with pytest.raises(SrlError, match="line 1: ARG0 at 0-1 is not a run of whole words"):
        read("zh-corpus", "dev.tsv")
    with pytest.raises(SrlError, match="make data"):
        read("zh-corpus", None, split="dev")


def test_ewt_joins_skeletons_to_words(samples: Path) -> None:
    words = ["Bo", "gave", "in", "today", "."]
    write_conllu(samples / "UD_English-EWT/not-to-release/sources/email/a.conllu", "a-1", "Bo gave in today.", words)
    skeleton = (samples / "release.gold_conll").read_text().partition("\n\n")[0]
    listed = "email/00/a.conllu\nemail/00/unlabelled.conllu\n"
    for name, text in {"data/google/ewt/email/00/a.gold_skel": skeleton, "docs/evaluation/ewt.dev.txt": listed}.items():
        (path := samples / "propbank-release" / name).parent.mkdir(parents=True)
        path.write_text(text)
    assert show(read("ewt", None, split="dev")) == ["gave/give_up.07 [ARG0 Bo] [C-V in] [ARGM-TMP today]"]


def test_frame_examples_lose_traces_and_wrong_offsets(samples: Path) -> None:
    example = """<example><text>*PRO* Sell the car</text><propbank><rel relloc="1">Sell</rel>
        <arg type="ARG0" start="0" end="0">*PRO*</arg><arg type="ARG1" start="2" end="{}">the car</arg>
        </propbank></example>"""
    (samples / "sell.xml").write_text(f'<roleset id="sell.01">{example.format(3)}{example.format(2)}</roleset>')
    sentences = read("frame-examples", ".")
    assert show(sentences) == ["Sell/sell.01 [ARG1 the car]"]
    assert not sentences[0].all_predicates


def test_labelled_output_as_json_lines_and_parquet(samples: Path) -> None:
    rows = [json.loads(line) for line in (samples / "corrected.jsonl").read_text(encoding="utf-8").splitlines()]
    table = pa.Table.from_pylist(rows, pa.schema([("text", pa.string()), ("srl", schema.SRL)]))
    for folder in ("srl_batch=1", "_staging"):
        (samples / "out" / folder).mkdir(parents=True)
        pq.write_table(table, samples / "out" / folder / "part.parquet")
    for path in ("corrected.jsonl", "out"):
        sentences = read("srl", path)
        assert [sentence.text for sentence in sentences] == ["Hi.", "Zoë sold the car.", "他来了"]
        assert show(sentences) == ["sold/sell.01 [ARG0 Zoë] [ARG1 the car]", "来/None [ARG0 他]"]
        assert sentences[1].tags is None


SOURCES = {
    "prop.txt": {"format": "propbank", "path": "prop.txt", "trees": "wsj"},
    "wsj_0001.mrg": {"format": "propbank", "path": "prop.txt", "trees": "wsj"},
    "release.gold_conll": {"format": "propbank-release", "path": "release.gold_conll"},
    "wsj.props": {"format": "conll2005", "path": "wsj.props", "words": "wsj.words"},
    "prose.tsv": {"format": "zh-prose", "path": "prose.tsv"},
    "chat.csrl": {"format": "duconv", "path": "chat.csrl"},
    "corrected.jsonl": {"format": "srl", "path": "corrected.jsonl"},
}


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("prop.txt", "6:1-ARG1", "6-ARG1", "line 2: '6-ARG1' is not a pointer"),
        ("prop.txt", "mrg 1 3", "mrg one 3", "line 3: expected file, sentence"),
        ("wsj_0001.mrg", "(NNP Bo))", "(NNP Bo)", "line 7: the tree that starts here is never closed"),
        ("wsj_0001.mrg", "(. .)))", "(. .))))", "line 6: a bracket closes nothing"),
        ("wsj_0001.mrg", "(NN dog)", "dog", "line 2: 'dog' has no POS tag"),
        ("release.gold_conll", "(ARGM-TMP*)", "", "line 4: 8 columns where 9 belong"),
        ("release.gold_conll", "(ARGM-TMP*)", "(ARGM-TMP*", "line 1: the bracket ARGM-TMP is never closed"),
        ("release.gold_conll", "(ARGM-TMP*)", "B-ARGM-TMP", "line 1: word 4 has 'B-ARGM-TMP'"),
        ("release.gold_conll", "give_up.07", "-", "line 1: 0 predicates but 1 columns"),
        ("release.gold_conll", "Ann", "[WORD]", "is a skeleton"),
        ("wsj.props", "A0", "Agent", "line 1: 'Agent' is not a role"),
        ("wsj.props", "-    *       *\n", "", "line 1: 5 lines for a sentence of 6 words"),
        ("prose.tsv", "了/AS", "了", "line 1: the second cell is not words with tags"),
        ("prose.tsv", "3-7", "4-7", "line 1: ARG1 at 4-7 is not a run of whole words"),
        ("chat.csrl", "|||1 0", "|||1", "line 1: .* do not line up"),
        ("corrected.jsonl", '"the car"', '"car"', "line 1: the text at 13-20 is 'the car', not 'car'"),
        ("corrected.jsonl", '"role": "ARG0", ', "", r"line 1: srl\.frames\.0\.arguments\.0\.role"),
        ("corrected.jsonl", '"tokens"', '"other"', "line 1: srl.tokens is null"),
        ("corrected.jsonl", "null}}", "null}", "line 3: not JSON"),
    ],
)
def test_a_malformed_file_gives_its_name_line_and_cause(
    samples: Path, file: str, old: str, new: str, message: str
) -> None:
    edit(next(samples.rglob(file)), old, new)
    with pytest.raises(SrlError, match=f"{file}.*{message}"):
        read_source(Source.of(SOURCES[file]))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"format": "ewt"}, "needs a split"),
        ({"format": "conll2012", "split": "dev"}, "has no splits"),
        ({"format": "propbank", "path": "prop.txt"}, "no default for `trees`"),
        ({"format": "propbank", "path": "prop.txt", "trees": "wsj", "files": ["7-9"]}, "no .* file in those ranges"),
        ({"format": "propbank", "path": "cpb.txt", "trees": "wsj"}, "no proposition for any"),
        ({"format": "conll2005", "path": "wsj.props"}, "no words"),
        ({"format": "conll2012", "path": "absent"}, "Cannot read"),
        ({"format": "conll2012", "encoding": "ansi-x"}, "is not an encoding"),
    ],
)
def test_a_faulty_source_names_its_remedy(settings: dict[str, object], message: str) -> None:
    with pytest.raises(SrlError, match=message):
        read_source(Source.of(settings))
