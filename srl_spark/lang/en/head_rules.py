"""Head rules for Penn Treebank phrases, after ClearNLP's scheme.

A main verb heads its auxiliaries, a copula its complement, a preposition its object, and the first conjunct the rest.
"""

from srl_spark.syntax.heads import HeadRules, Relation

_PUNCTUATION = r"[.,:]|``|''|-[LR]RB-|HYPH|NFP"
_NOUN_PHRASE = "NP|NML|NX|NAC|WHNP"
_NOMINAL = f"{_NOUN_PHRASE}|NN.*|PRP"
_CLAUSE = "S|SQ|SINV|SBARQ"
_VERB = "VB.*|MD"
_BE = "VB.*/(be|am|is|are|was|were|been|being|'s|'re|'m|’s|’re|’m)"
_NOUN_HEADS = ">NN.*|NML|NX <NP|WHNP >PRP|EX|WP <[$] >CD|QP >JJ.*|ADJP >DT|WDT"

RULES = HeadRules(
    heads={
        **dict.fromkeys(_NOUN_PHRASE.split("|"), _NOUN_HEADS),
        **dict.fromkeys(_CLAUSE.split("|"), f"<VP <{_VERB} <SQ <{_CLAUSE} >ADJP >NP"),
        **dict.fromkeys(("PP", "WHPP"), ">IN|TO <VB.*|RP <PP"),
        **dict.fromkeys(("ADJP", "WHADJP"), ">JJ.*|VB[GN] <ADJP >NN.* <QP|[$] >CD >RB.*"),
        **dict.fromkeys(("ADVP", "WHADVP"), ">RB.*|WRB <ADVP >IN|RP|JJ.*"),
        "VP": f"<VP <{_VERB} <ADJP|JJ.* <TO",
        "SBAR": f"<{_CLAUSE} <SBAR|FRAG",
        "QP": ">CD >[$]",
        "FRAG": f"<VP|{_CLAUSE} <NP|ADJP",
    },
    fallback=f"<(?!({_PUNCTUATION}|CC)$).*",
    conjunction="CC|CONJP",
    first_conjunct_heads=True,
    relations=[
        Relation("punct", _PUNCTUATION),
        Relation("cc", "CC|CONJP"),
        Relation("conj", ".*", side=">", coordinated=True),
        Relation("conj", "(?!ADVP|PRN).*", parent="UCP"),
        Relation("neg", "RB|ADVP", word="RB/(not|n't|n’t|never)"),
        Relation("prt", "PRT|RP"),
        Relation("case", "POS"),
        Relation("intj", "INTJ|UH"),
        Relation("parataxis", "PRN", word="VB.*"),
        Relation("auxpass", _VERB, side="<", parent="VP|SQ|SINV", word=_BE, head="VBN/.*"),
        Relation("aux", f"{_VERB}|TO", side="<", parent=f"VP|{_CLAUSE}"),
        Relation("mark", "IN|DT", parent="SBAR"),
        Relation("pobj", _NOMINAL, parent="PP|WHPP"),
        Relation("pcomp", f"{_CLAUSE}|SBAR|PP", parent="PP|WHPP", side=">"),
        Relation("agent", "PP", parent="VP", word="IN/by", head="VBN/.*"),
        Relation("prep", "PP|WHPP"),
        Relation("expl", "NP", word="EX/.*"),
        Relation("nsubj", _NOMINAL, parent=f"{_CLAUSE}|SBAR"),
        Relation("attr", _NOMINAL, parent="VP", head=_BE),
        Relation("dobj", _NOMINAL, parent="VP"),
        Relation("acomp", "ADJP", parent=f"VP|{_CLAUSE}"),
        Relation("relcl", "SBAR", parent=_NOUN_PHRASE),
        Relation("acl", "S|VP|RRC", parent=_NOUN_PHRASE, side=">"),
        Relation("advcl", "SBAR", side="<"),
        Relation("xcomp", "S", parent="VP|ADJP", word="VBG?/.*"),
        Relation("advcl", "S", side="<", word="VB[GN]?/.*"),
        Relation("ccomp", f"{_CLAUSE}|SBAR"),
        Relation("poss", "PRP[$]|WP[$]"),
        Relation("poss", "NP", parent=_NOUN_PHRASE, side="<"),
        Relation("predet", "PDT"),
        Relation("quantmod", "IN|TO|RB.*|DT|[$]", parent="QP"),
        Relation("det", "DT|WDT"),
        Relation("nummod", "CD|QP", parent=_NOUN_PHRASE),
        Relation("amod", "JJ.*|ADJP|VB[GN]|VP|AFX", parent=_NOUN_PHRASE),
        Relation("advmod", "RB.*|WRB|ADVP|WHADVP"),
        Relation("compound", f"{_NOMINAL}|CD", parent=f"{_NOUN_PHRASE}|QP", side="<"),
        Relation("appos", f"{_NOMINAL}|PRN", parent=_NOUN_PHRASE),
        Relation("npadvmod", _NOMINAL),
    ],
)
