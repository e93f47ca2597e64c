"""The report's page, and a labelled text in a notebook."""

import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from pyspark.sql import Row

import srl_spark

FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
    *(["--no-sandbox"] if os.geteuid() == 0 else []),  # Chromium refuses to start as root without it
]


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
def test_the_page_in_a_browser(show, folder, table, tmp_path):
    page = tmp_path / "report.html"
    show(folder, "--html", page)
    with page.open("a") as file:
        file.write(f"<script>{Path(__file__).with_name('drive_page.js').read_text()}</script>")
    command = ["chromium", *FLAGS, f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom", page.as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
    seen = json.loads(html.unescape(re.search("<body>(.*)</body>", dom, re.DOTALL)[1]))

    assert set(seen.pop("texts")) == {text.replace("\x1b", "\\u001b") for text in table["text"][:4].to_pylist()}
    widths = seen.pop("bar_widths")
    assert [width / widths[0] for width in widths] == pytest.approx([1, 3 / 4, 1 / 4], abs=0.01)
    assert seen == {
        "images": 0,
        "requests": 0,
        "at_first": ["Ann", "Bo", "Kim", "我"],
        "by_predicate": ["Ann", "Bo"],
        "and_by_score": ["Ann"],
        "labels": ["ARG0", "V"],
        "count": "1 of 4 sentences",
        "by_role_and_score": ["我"],
        "by_bar": ["Kim"],
    }


def test_a_notebook_gets_marked_spans_and_plain_text(table):
    rendering = srl_spark.render(**table.to_pylist()[0])
    marked = re.sub(r"<mark[^>]*>(.*?)<small>(.*?)</small></mark>", r"[\2 \1]", rendering._repr_html_())
    assert "[ARG0 Ann], alas, [V sold] it [ARGM-TMP today]" in marked
    assert repr(rendering).splitlines()[1].split() == ["sell.01", "ARG0", "Ann", "0.90"]


def test_a_notebook_gets_no_markup_from_the_text(table):
    rendered = srl_spark.render(**table.to_pylist()[3])._repr_html_()
    assert "&lt;img" in rendered
    assert "<img" not in rendered


def test_rows_of_pandas_and_spark_render_like_dicts(table):
    def to_row(value):
        if isinstance(value, dict):
            return Row(**{name: to_row(field) for name, field in value.items()})
        return [to_row(item) for item in value] if isinstance(value, list) else value

    plain = table.to_pylist()[0]
    for row in to_row(plain), table.to_pandas().iloc[0]:
        assert srl_spark.render(row.text, row.srl) == srl_spark.render(**plain)


def test_a_row_with_an_error_says_why(table):
    with pytest.raises(srl_spark.SrlError, match="No model"):
        srl_spark.render(**table.to_pylist()[5])
