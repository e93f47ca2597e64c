"""The `srl` value. The Spark schema is derived from this one definition, as `mapInArrow` matches by position."""

import pyarrow as pa

_OFFSETS = [("start", pa.int32()), ("end", pa.int32())]
_SPAN = [("text", pa.string()), *_OFFSETS]
_LEMMA = ("lemma", pa.string())
_POS = ("pos", pa.string())
_SCORE = ("score", pa.float32())

ERROR = pa.struct([("code", pa.string()), ("message", pa.string())])
SENTENCE = pa.struct(_OFFSETS)
TOKEN = pa.struct([*_OFFSETS, _LEMMA, _POS])
PREDICATE = pa.struct([*_SPAN, _LEMMA, _POS])
HEAD = pa.struct([*_SPAN, _LEMMA])
ARGUMENT = pa.struct([("role", pa.string()), *_SPAN, ("head", HEAD), _SCORE])
FRAME = pa.struct(
    [
        ("sentence", pa.int32()),
        ("predicate", PREDICATE),
        ("roleset", pa.string()),
        _SCORE,
        ("arguments", pa.list_(ARGUMENT)),
    ]
)
SRL = pa.struct(
    [
        ("language", pa.string()),
        ("model", pa.string()),
        ("error", ERROR),
        ("sentences", pa.list_(SENTENCE)),
        ("tokens", pa.list_(TOKEN)),
        ("frames", pa.list_(FRAME)),
    ]
)
