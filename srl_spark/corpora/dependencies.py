"""Dependency trees for corpora that have only constituents."""

from dataclasses import replace

from srl_spark.corpora.sentence import Sentence
from srl_spark.errors import SrlError
from srl_spark.lang.en import head_rules as english
from srl_spark.lang.zh import head_rules as chinese
from srl_spark.syntax.heads import phrases_to_dependencies

_RULES = {"en": english.RULES, "zh": chinese.RULES}


def with_dependencies(sentence: Sentence, language: str) -> Sentence:
    """`sentence` with the heads and relations that the head rules give its phrases, in place of any that it had."""
    if sentence.tags is None or sentence.phrases is None:
        raise SrlError(f"Sentence {sentence.id} has no constituent tree. Use a corpus with trees, or a teacher.")
    heads, relations = phrases_to_dependencies(sentence.words, sentence.tags, sentence.phrases, _RULES[language])
    return replace(sentence, heads=heads, relations=relations)
