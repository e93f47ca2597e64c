"""The innermost loop: summing int8 weight rows in vector registers.

numba's loop vectoriser cannot keep the totals in registers across rows, so this states the vector type for it.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

NARROW = 4
WIDE = 32


def _summer(lanes: int) -> Any:
    def signature(_: Any, weights: Any, slots: Any, first: Any, scale: Any, scores: Any) -> Any:
        """`scores[first:first + lanes] = scale * weights[slots, first:first + lanes].sum(axis=0)`"""
        return types.void(weights, slots, types.intp, types.float32, scores), generate

    def generate(context: Any, builder: Any, call: Any, arguments: Any) -> None:
        first, scale = arguments[2:4]

        def address(argument: int, indices: list[Any]) -> Any:
            kind = call.args[argument]
            array = context.make_array(kind)(context, builder, arguments[argument])
            return cgutils.get_item_pointer(
                context, builder, kind, array, indices, boundscheck=context.enable_boundscheck
            )

        octets, shorts, floats = (
            ir.VectorType(lane, lanes) for lane in (ir.IntType(8), ir.IntType(16), ir.FloatType())
        )
        totals = cgutils.alloca_once_value(builder, shorts(None))
        count = context.make_array(call.args[1])(context, builder, arguments[1]).nitems
        with cgutils.for_range(builder, count) as loop:
            slot = builder.zext(builder.load(address(1, [loop.index])), first.type)
            row = builder.load(builder.bitcast(address(0, [slot, first]), octets.as_pointer()), align=1)
            builder.store(builder.add(builder.load(totals), builder.sext(row, shorts)), totals)
        scales = builder.insert_element(floats(None), scale, ir.IntType(32)(0))
        scales = builder.shuffle_vector(scales, scales, ir.VectorType(ir.IntType(32), lanes)(None))
        scaled = builder.fmul(builder.sitofp(builder.load(totals), floats), scales)
        builder.store(scaled, builder.bitcast(address(4, [first]), floats.as_pointer()), align=4)

    return intrinsic(signature)


sum_narrow = _summer(NARROW)
sum_wide = _summer(WIDE)
sum_twice_wide = _summer(2 * WIDE)


def padded_width(labels: int) -> int:
    return NARROW if labels <= NARROW else -(-labels // WIDE) * WIDE
