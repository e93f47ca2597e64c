"""The word lists of the English tokenizer and sentence splitter, as one table that compiled code searches."""

from collections import defaultdict

import numpy as np

from srl_spark.linear.index import search
from srl_spark.linear.jit import helper
from srl_spark.linear.symbols import EMPTY, combine, symbol
from srl_spark.text.characters import Text

TITLE, ABBREVIATION, BEFORE_NUMBER, PREFIX, CLITIC, UNIT, DOMAIN, OPENER, UNFINISHED, ADDRESS = (
    1 << n for n in range(10)
)
CUT_SHIFT = 10
"""Above the flags stands the place where a fused word is cut."""
LONGEST = 10

_LISTS = {
    TITLE: "mr mrs ms messrs dr drs prof rev fr gen col lt sgt capt cmdr adm maj gov sen rep pres hon mt ft "
    "vs v e.g i.e cf",
    ABBREVIATION: "inc corp co ltd bros jr sr st ave blvd rd dept univ assn etc approx esq ph.d al jan feb apr "
    "jun jul aug sep sept oct nov dec tue tues thu thur thurs fri calif fla ariz colo conn mich minn tenn tex va "
    "ga ky vt wis",
    BEFORE_NUMBER: "no nos fig figs vol p pp ext art sec ch tel mar est",
    PREFIX: "e x anti bi co counter de ex inter intra macro micro mid mini mis multi neo non over pan post pre "
    "pro pseudo quasi re semi sub super trans tri ultra un uni vice",
    CLITIC: "s m d ll re ve",
    UNIT: "am pm k m mm cm km kg g mg lb lbs oz ft mph gb mb kb bn min mins hr hrs yr yrs",
    DOMAIN: "com org net edu gov mil io uk doc docx xls xlsx pdf txt htm html jpg gif png ppt zip csv exe py js",
    OPENER: "the a an this that these those he she it we they i you there but however then his her their our my "
    "if when what please so",
    UNFINISHED: "the a an of to in on at by for with from and or but as than that is are was were be has have had will "
    "my your his her its our their",
    ADDRESS: "http https ftp www mailto",
}
_FUSED = (
    "can|not gon|na wan|na got|ta lem|me gim|me out|ta do|nt does|nt did|nt is|nt are|nt was|nt were|nt has|nt have|nt "
    "had|nt ca|nt wo|nt ai|nt could|nt would|nt should|nt i|m i|ve you|re you|ve they|re that|s there|s what|s"
)


def _table() -> tuple[np.ndarray, np.ndarray]:
    facts: dict[int, int] = defaultdict(int)
    for flag, words in _LISTS.items():
        for word in words.split():
            facts[symbol(word)] |= flag
    for word in _FUSED.split():
        facts[symbol(word.replace("|", ""))] |= word.index("|") << CUT_SHIFT
    keys = sorted(facts)
    return np.array(keys), np.array([facts[key] for key in keys])


_KEYS, _FACTS = _table()


@helper
def facts_of(text: Text, start: int, end: int) -> int:
    """The flags of the word at `start:end`, whatever its case."""
    if end - start > LONGEST:
        return 0
    word = EMPTY
    for position in range(start, end):
        character = text.characters[position]
        word = combine(word, character + 32 * (ord("A") <= character <= ord("Z")))
    found = search(_KEYS, word)
    return int(_FACTS[found]) if found >= 0 else 0
