"""Head rules for Chinese Treebank phrases, after the Stanford and UD schemes.

Content words head prepositions, localisers, 的, modals and the copula. The last noun and the first verb head a
coordination.
"""

from srl_spark.syntax.heads import HeadRules, Relation

_VERB = "V[VACE]|VCD|VCP|VNV|VPT|VRD|VSB"
_NOMINAL = "NP|N[NRT]|PN"

RULES = HeadRules(
    heads={
        **dict.fromkeys(("VCD", "VCP", "VNV", "VPT", "VRD"), f"<{_VERB}"),
        "VSB": f">{_VERB}",
        "IP": f"<VP <IP <{_VERB}",
        "VP": "<VP <V[VAE]|VCD|VCP|VNV|VPT|VRD|VSB >IP|CP >NP|QP <VC",
        "CP": "<IP|CP <VP",
        "NP": f">{_NOMINAL} >QP|DP",
        "QP": ">QP >CD|OD >CLP",
        "DP": "<DT|DP",
        "PP": "<NP|LCP|IP|QP <PP >(?!P$|PU).*",
        **dict.fromkeys(("LCP", "DNP", "DVP"), ">(?!LC$|DE.|PU).*"),
    },
    fallback=">(?!PU|CC|ETC|SP).*",
    conjunction="CC",
    first_conjunct_heads=False,
    relations=[
        Relation("punct", "PU"),
        Relation("cc", "CC"),
        Relation("conj", ".*", coordinated=True),
        Relation("conj", "VP|IP", parent="IP", side=">"),
        Relation("conj", "VP", parent="VP", side=">"),
        Relation("neg", "ADVP|AD", word="AD/(不|没|没有|未|别)"),
        Relation("aux:asp", "AS"),
        Relation("aux:ba", "BA"),
        Relation("auxpass", "SB|LB"),
        Relation("cop", "VC"),
        Relation("aux:modal", "VV", parent="VP", side="<"),
        Relation("aux:prtmod", "MSP"),
        Relation("discourse", "SP|INTJ|IJ"),
        Relation("etc", "ETC"),
        Relation("mark:clf", "CLP|M"),
        Relation("mark", "DE[CVR]"),
        Relation("case", "P|LC|DEG"),
        Relation("compound:vc", _VERB),
        Relation("nmod:tmod", "NP", parent="IP|VP", word="NT/.*"),
        Relation("nsubj", "NP|DP", parent="IP", side="<"),
        Relation("dobj", "NP|DP", parent="VP", side=">"),
        Relation("nmod:range", "QP", parent="VP", side=">"),
        Relation("ccomp", "IP|CP", parent="VP", side=">"),
        Relation("acl", "CP|IP", parent="NP"),
        Relation("nmod:assmod", "DNP"),
        Relation("nmod:prep", "PP"),
        Relation("advmod:loc", "LCP", parent="IP|VP"),
        Relation("advmod:dvp", "DVP"),
        Relation("advmod", "ADVP|AD|CS"),
        Relation("det", "DP|DT"),
        Relation("nummod", "QP|CD|OD"),
        Relation("amod", "ADJP|JJ"),
        Relation("compound:nn", _NOMINAL, parent="NP"),
        Relation("nmod", "LCP"),
    ],
)
