import numpy as np
import pytest
from nltk.corpus import wordnet

from srl_spark.bundle import Bundle
from srl_spark.corpora.sentence import Sentence
from srl_spark.text.batch import CATEGORIES, CATEGORY
from srl_spark.training.english import PREFERENCES
from srl_spark.training.senses import with_lesk_senses
from srl_spark.training.unseen import analyse_unseen


def categories(analysis, token):
    return {PREFERENCES.split()[n - 1] for n in analysis.batch.columns[token, CATEGORY : CATEGORY + CATEGORIES] if n}


def test_lesk_picks_the_sense_that_the_other_heads_suggest():
    try:
        wordnet.ensure_loaded()
    except LookupError:
        pytest.skip("needs NLTK's WordNet")
    words = ["The", "bank", "lost", "money", "."]
    first = analyse_unseen("en", Bundle.read("en").parts(), [Sentence(words)]).analysis
    chosen = with_lesk_senses(first)
    assert "physical_object" in categories(first, 1)  # a river's bank
    assert "group" in categories(chosen, 1) - categories(first, 1)
    assert np.array_equal(chosen.batch.columns[:, :CATEGORY], first.batch.columns[:, :CATEGORY])
