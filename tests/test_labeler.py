import json
import shutil
import subprocess
import sys
import unicodedata

import pyarrow as pa
import pytest

import srl_spark
from srl_spark import SrlError, pipeline, schema
from srl_spark.bundle import SHIPPED
from srl_spark.rows import MAX_CHARACTERS

TEXT = "Ann sold the car."


@pytest.fixture(scope="module")
def labeler():
    return srl_spark.load("en")


@pytest.mark.parametrize("text", [None, "", " \n\t", "\u200b", "Yes!", "😀😀", "\x00\x07"])
def test_text_without_predicates_has_no_frames_and_no_error(labeler, text):
    srl = labeler.label(text)
    assert (srl["frames"], srl["error"]) == ([], None)


@pytest.mark.parametrize(
    "make",
    [
        pa.array,
        lambda texts: pa.array(texts, pa.large_string()),
        lambda texts: pa.array(texts, pa.string_view()),
        lambda texts: pa.array(texts, pa.binary()),
        lambda texts: pa.array(texts).dictionary_encode(),
        lambda texts: pa.array(["skipped", *texts])[1:],
        lambda texts: pa.chunked_array([texts[:1], texts[1:]]),
    ],
)
def test_every_arrow_form_of_text_gives_the_same_values(labeler, make):
    texts = [TEXT, None, "Bo left."]
    values = labeler.label_arrow(make(texts))
    values.validate(full=True)
    assert values.type == schema.SRL
    assert values.to_pylist() == [labeler.label(text) for text in texts]


def test_no_rows(labeler):
    assert labeler.label_arrow(pa.array([], pa.string())).type == schema.SRL


def test_bad_rows_get_an_error_and_spare_their_neighbours(labeler):
    good = TEXT.encode()
    rows = pa.array([good, b"caf\xe9", good, b"a" * (MAX_CHARACTERS + 1), b"\xf0\x9f", good]).view(pa.string())
    values = labeler.label_arrow(rows).to_pylist()
    codes = [value["error"] and value["error"]["code"] for value in values]
    assert codes == [None, "invalid_utf8", None, "too_long", "invalid_utf8", None]
    assert values[1]["frames"] is None
    assert values[0] == values[2] == values[5] == labeler.label(TEXT)


def test_a_lone_surrogate_is_invalid_utf8(labeler):
    assert labeler.label("Ann \ud800")["error"]["code"] == "invalid_utf8"


def test_an_unexpected_failure_costs_one_row_and_quotes_no_text(labeler, monkeypatch):
    read_text = pipeline.read_text

    def fragile(rows, alphabet):
        if "secret" in rows.to_pylist():
            raise KeyError("secret")
        return read_text(rows, alphabet)

    monkeypatch.setattr(pipeline, "read_text", fragile)
    values = labeler.label_arrow(pa.array([TEXT, TEXT, "secret", TEXT, TEXT])).to_pylist()
    error = values.pop(2)["error"]
    assert error["code"] == "internal"
    assert "secret" not in error["message"]
    assert values == [labeler.label(TEXT)] * 4


def test_a_document_of_many_batches_is_labelled_like_its_sentences(labeler):
    count = pipeline.BATCH_TOKENS // 2
    frames = labeler.label(f"{TEXT} " * count)["frames"]
    assert [frame["sentence"] for frame in frames] == list(range(count))
    assert frames[-1]["predicate"]["start"] == (count - 1) * (len(TEXT) + 1) + 4
    assert len({tuple((a["role"], a["text"], a["score"]) for a in frame["arguments"]) for frame in frames}) == 1


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: text.replace(" ", "\u00a0"),
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text.replace("so", "s\u200bo").replace("ca", "c\u00ada"),
        lambda text: text.replace("'", "’"),
    ],
)
def test_untidy_text_gets_the_frames_of_its_clean_twin(labeler, spoil):
    def summary(text):
        frames = labeler.label(text)["frames"]
        return [(f["roleset"], [(a["role"], a["head"]["lemma"], a["score"]) for a in f["arguments"]]) for f in frames]

    clean = "Zoë sold the café\nto René. He didn't pay."
    assert summary(spoil(clean)) == summary(clean) != []


def test_given_tokens_and_predicates(labeler):
    tokens = ["Ann", "has", "sold", "", "New York"]
    (frame,) = labeler.label_tokens(tokens, predicates=[2])["frames"]
    assert (frame["predicate"]["start"], frame["predicate"]["end"], frame["score"]) == (8, 12, 1)
    assert frame["arguments"][0]["text"] == "Ann"
    assert labeler.label_tokens(tokens, predicates=[])["frames"] == []
    assert labeler.label_arrow(pa.array([None, tokens, []]))[1].as_py() == labeler.label_tokens(tokens)


def test_each_row_can_be_one_sentence():
    assert len(srl_spark.load("en", split_sentences=False).label(f"{TEXT}\n\n{TEXT}")["sentences"]) == 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda labeler: labeler.label_tokens(["Go"], predicates=[1]), "no token 1"),
        (lambda labeler: labeler.label_tokens("Go home"), "list of tokens"),
        (lambda labeler: labeler.label([TEXT]), "label_arrow"),
        (lambda labeler: labeler.label_arrow([TEXT]), "pyarrow.array"),
        (lambda labeler: labeler.label_arrow(pa.array([1])), "int64"),
        (lambda _: srl_spark.load("fr"), "no model at fr"),
        (lambda _: srl_spark.load("en", min_scor=0.5), "min_score"),
        (lambda _: srl_spark.load("en", language="zh"), "None of the models"),
    ],
)
def test_misuse_is_explained(labeler, call, message):
    with pytest.raises(SrlError, match=message):
        call(labeler)


def set_version(folder):
    manifest = json.loads((folder / "manifest.json").read_text())
    (folder / "manifest.json").write_text(json.dumps(manifest | {"format_version": 99}))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: (folder / "crf.npz").write_bytes(b"cut short"), "crf.npz does not match"),
        (lambda folder: (folder / "parser.npz").unlink(), "damaged.*parser.npz"),
        (lambda folder: (folder / "manifest.json").write_text("{"), "damaged"),
        (lambda folder: (folder / "manifest.json").write_text("{}"), "lacks"),
        (set_version, "Upgrade"),
    ],
)
def test_a_damaged_model_is_refused(tmp_path, damage, message):
    damage(folder := shutil.copytree(SHIPPED / "en", tmp_path / "model"))
    with pytest.raises(SrlError, match=message):
        srl_spark.load(folder)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_shipped_model_is_at_most_20_megabytes(language):
    assert 0 < sum(path.stat().st_size for path in (SHIPPED / language).iterdir()) <= 20e6


def test_labelling_imports_neither_spark_nor_what_training_needs():
    script = f"import srl_spark, sys; srl_spark.load().label({TEXT!r}); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "srl_spark.pipeline" in modules
    assert not {"pyspark", "nltk", "pycrfsuite", "sklearn", "spacy", "srl_spark.training"} & set(modules)
