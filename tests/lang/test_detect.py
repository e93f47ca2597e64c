import pyarrow as pa
import pytest

import srl_spark
from srl_spark.lang.detect import CHINESE, ENGLISH, FOREIGN, NO_LETTERS, detect_languages

CASES = {
    "Ann sold the car.": ENGLISH,
    "ok": ENGLISH,
    "Ｔｈｅ ｓｏｕｐ ｉｓ ｃｏｌｄ": ENGLISH,
    "José García and Zoë met at a café in São Paulo de la Frontera.": ENGLISH,
    "See http://example.org/de/la/el/un/en/es/der/die/und for details": ENGLISH,
    "He said 你好 to the driver.": ENGLISH,
    "我喜欢猫": CHINESE,
    "我們用 Python 和 Apache Spark 處理資料。": CHINESE,
    "他的店叫奈雪の茶。": CHINESE,
    "Le chat de ma voisine dort toute la journée dans le jardin.": FOREIGN,
    "Der Zug ist heute nicht gekommen und wir sind zu Fuß gegangen.": FOREIGN,
    "Huomenna menemme kauppaan ostamaan maitoa ja leipää, koska jääkaappi on tyhjä.": FOREIGN,
    "Мы купили новый iPhone вчера вечером.": FOREIGN,
    "私は毎朝新聞を読みます。": FOREIGN,
    "나는 고양이를 좋아한다": FOREIGN,
    "": NO_LETTERS,
    "12:30 — 😀 ಠ_ಠ": NO_LETTERS,
}


def detect(texts):
    return detect_languages(pa.array(texts, pa.large_string())).tolist()


@pytest.mark.parametrize("text", CASES)
def test_a_row_goes_by_its_main_script_and_its_words(text):
    assert detect([text]) == [CASES[text]]


def test_neighbours_and_slicing_change_nothing():
    assert detect_languages(pa.array(list(CASES), pa.large_string())[3:]).tolist() == list(CASES.values())[3:]


def test_one_batch_can_mix_languages():
    french = "Le chat de ma voisine dort toute la journée dans le jardin."
    english, chinese, foreign = srl_spark.load().label_arrow(pa.array(["Ann sold it.", "我喜欢猫", french])).to_pylist()
    assert (english["language"], chinese["language"]) == ("en", "zh")
    assert (foreign["error"]["code"], foreign["frames"]) == ("unsupported_language", None)
    assert srl_spark.load("en").label(french)["error"] is None
