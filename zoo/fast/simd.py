"""The vector and atomic instructions that the kernel needs, for Numba, which has neither.

All but the int8 dot product are portable: LLVM picks the instructions for the processor.
"""

import operator
import os
from collections.abc import Callable
from typing import Any

from llvmlite import binding, ir
from numba import config, njit, types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

_FEATURES = set((config.CPU_FEATURES or "").split(","))
if config.CPU_FEATURES is None:
    _FEATURES = set(binding.get_host_cpu_features().flatten().split(","))

LANES = 16 if "+avx512bw" in _FEATURES else 8
_VNNI = "+avx512vnni" in _FEATURES or ("+avxvnni" in _FEATURES and LANES == 8)
_PAIRS = not _VNNI and "+avx2" in _FEATURES
# Without VNNI, two products are added in 16 bits, where larger weights could overflow.
LARGEST_WEIGHT = 64 if _PAIRS else 127
TILE_ROWS = 8 if LANES == 16 else 4  # With two vectors a row, as many sums as fit in registers.

_I8, _I16, _I32, _I64 = (ir.IntType(bits) for bits in (8, 16, 32, 64))
_FLOATS, _INTS = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(_I32, LANES)
_BYTES = ir.VectorType(_I8, LANES)
_FAST = ("contract", "nnan", "ninf", "nsz")

# The kernel allocates nothing, so references need not be counted.
inlined = njit(_nrt=False, forceinline=True, error_model="numpy")


class _Vector(types.Type):
    pass


vector = _Vector("vector")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _FLOATS)


def _instruction(result: Any) -> Callable[[Callable[..., Any]], Any]:
    """Turn `emit(builder, *values)` into a function for compiled code. Arrays become pointers."""

    def decorate(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, packed: Any) -> Any:
            values = cgutils.unpack_tuple(builder, packed[0])
            for n, kind in enumerate(signature.args[0]):
                if isinstance(kind, types.Array):
                    values[n] = context.make_array(kind)(context, builder, values[n]).data
                elif isinstance(kind, types.Integer):
                    values[n] = context.cast(builder, values[n], kind, types.int64)
            return emit(builder, *values)

        def typed(_: Any, *kinds: Any) -> Any:
            return result(types.StarArgTuple.from_types(kinds)), generate

        typed.__name__ = emit.__name__
        return intrinsic(typed)

    return decorate


def _at(builder: Any, array: Any, index: Any, item: Any, as_type: Any) -> Any:
    start = builder.gep(builder.bitcast(array, item.as_pointer()), [index], inbounds=True)
    return builder.bitcast(start, as_type.as_pointer())


def _splat(builder: Any, value: Any) -> Any:
    kind = ir.VectorType(value.type, LANES)
    first = builder.insert_element(kind(None), value, _I32(0))
    return builder.shuffle_vector(first, first, _INTS(None))


def _call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)


def _item(builder: Any, ints: Any, index: Any) -> Any:
    """`ints[index]` of an int32 array, without the test for a negative index."""
    return builder.sext(builder.load(_at(builder, ints, index, _I32, _I32)), _I64)


item = _instruction(types.int64)(_item)


@_instruction(types.int64)
def nonzero_quads(builder: Any, array: Any, start: Any, stride: Any, rows: Any) -> Any:
    """A bit for each of a vector's groups of four bytes: set if it is not zero in some row."""
    seen = cgutils.alloca_once_value(builder, _INTS(None))
    with cgutils.for_range(builder, rows) as loop:
        index = builder.add(start, builder.mul(loop.index, stride))
        quads = builder.load(_at(builder, array, index, _I8, _INTS), align=1)
        builder.store(builder.or_(builder.load(seen), quads), seen)
    bits = builder.icmp_unsigned("!=", builder.load(seen), _INTS(None))
    return builder.zext(builder.bitcast(bits, ir.IntType(LANES)), _I64)


@_instruction(types.int64)
def peek(builder: Any, longs: Any, index: Any) -> Any:
    """`longs[index]`, and with it all that another thread did before it set that."""
    return builder.load_atomic(_at(builder, longs, index, _I64, _I64), "acquire", 8)


@_instruction(types.boolean)
def swap_if(builder: Any, longs: Any, index: Any, expected: Any, new: Any) -> Any:
    """Atomically set `longs[index]` if it is as expected, and say whether it was."""
    place = _at(builder, longs, index, _I64, _I64)
    return builder.extract_value(builder.cmpxchg(place, expected, new, "acq_rel", "acquire"), 1)


@_instruction(types.void)
def give_way(builder: Any) -> None:
    """Let another thread have this core, if one is waiting for it."""
    _call(builder, "SwitchToThread" if os.name == "nt" else "sched_yield", _I32)


def copier(count: int) -> Any:
    @_instruction(types.void)
    def copy(builder: Any, target: Any, to: Any, source: Any, start: Any) -> None:
        places = (_at(builder, *place, _I8, _I8) for place in ((target, to), (source, start)))
        cgutils.raw_memcpy(builder, *places, _I64(count), 1)

    return copy


@_instruction(vector)
def splat(builder: Any, value: Any) -> Any:
    single = value.type == ir.FloatType()
    return _splat(builder, value if single else builder.fptrunc(value, ir.FloatType()))


@_instruction(vector)
def load(builder: Any, floats: Any, index: Any) -> Any:
    return builder.load(_at(builder, floats, index, ir.FloatType(), _FLOATS), align=4)


@_instruction(types.void)
def store(builder: Any, floats: Any, index: Any, values: Any) -> None:
    builder.store(values, _at(builder, floats, index, ir.FloatType(), _FLOATS), align=4)


@_instruction(vector)
def load_bytes(builder: Any, array: Any, index: Any) -> Any:
    return builder.uitofp(builder.load(_at(builder, array, index, _I8, _BYTES), align=1), _FLOATS)


@_instruction(types.void)
def store_bytes(builder: Any, array: Any, index: Any, values: Any) -> None:
    """The values must lie from 0 to just under 256. They are rounded down."""
    narrow = builder.trunc(builder.fptosi(values, _INTS), _BYTES)
    builder.store(narrow, _at(builder, array, index, _I8, _BYTES), align=1)


@_instruction(vector)
def larger(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


@_instruction(vector)
def smaller(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), a, b)


def _overload_arithmetic(function: Any, name: str) -> None:
    compiled = _instruction(vector)(lambda builder, a, b: getattr(builder, name)(a, b, flags=_FAST))

    @overload(function)
    def _for_vectors(a: Any, b: Any) -> Any:
        def apply(a: Any, b: Any) -> Any:
            return compiled(a, b)

        return apply if a == b == vector else None


_overload_arithmetic(operator.add, "fadd")
_overload_arithmetic(operator.mul, "fmul")
_overload_arithmetic(operator.truediv, "fdiv")


def _dot(builder: Any, sums: Any, inputs: Any, weights: Any) -> Any:
    """Add to each lane the products of its four unsigned input bytes and four signed weights."""
    quads, pairs = ir.VectorType(_I8, 4 * LANES), ir.VectorType(_I16, 2 * LANES)
    inputs, weights = builder.bitcast(inputs, quads), builder.bitcast(weights, quads)
    if _VNNI:
        return _call(
            builder, f"llvm.x86.avx512.vpdpbusd.{32 * LANES}", _INTS, sums, inputs, weights
        )
    if _PAIRS:
        two, four = (
            ("avx512.pmaddubs.w.512", "avx512.pmaddw.d.512")
            if LANES == 16
            else ("avx2.pmadd.ub.sw", "avx2.pmadd.wd")
        )
        halves = _call(builder, f"llvm.x86.{two}", pairs, inputs, weights)
        return builder.add(sums, _call(builder, f"llvm.x86.{four}", _INTS, halves, pairs(1)))
    wide = ir.VectorType(_I16, 4 * LANES)
    products = builder.mul(builder.zext(inputs, wide), builder.sext(weights, wide))
    for byte in range(4):
        lanes = builder.shuffle_vector(products, products, _INTS(list(range(byte, 4 * LANES, 4))))
        sums = builder.add(sums, builder.sext(lanes, _INTS))
    return sums


def tile(rows: int, vectors: int) -> Any:
    """An int8 matrix product for `rows` positions and `vectors` of channels, held in registers.

    The tap table has pairs: an offset `t`, and which of the weights go with it. Position `r` reads
    four bytes at `inputs[start + ints[row_table + r] + t]`. Its sums go, as floats, to
    `sums[out + r * stride]`.
    """

    @_instruction(types.void)
    def product(builder: Any, *values: Any) -> None:
        inputs, start, ints, row_table, tap_ints, tap_table, taps = values[:7]
        weights, first, sums, out, stride = values[7:]
        offsets = [_item(builder, ints, builder.add(row_table, _I64(row))) for row in range(rows)]
        origins = [_at(builder, inputs, builder.add(start, at), _I8, _I8) for at in offsets]
        totals = [
            [cgutils.alloca_once_value(builder, _INTS(None)) for _ in range(vectors)]
            for _ in origins
        ]
        kernel = _at(builder, weights, first, _I8, _INTS)
        with cgutils.for_range(builder, taps) as loop:
            entry = builder.add(tap_table, builder.mul(loop.index, _I64(2)))
            tap, number = (_item(builder, tap_ints, builder.add(entry, _I64(n))) for n in (0, 1))
            base = builder.mul(number, _I64(vectors))
            columns = [
                builder.load(builder.gep(kernel, [builder.add(base, _I64(n))]), align=1)
                for n in range(vectors)
            ]
            for origin, row_totals in zip(origins, totals, strict=True):
                four = _splat(builder, builder.load(_at(builder, origin, tap, _I8, _I32), align=1))
                for column, total in zip(columns, row_totals, strict=True):
                    builder.store(_dot(builder, builder.load(total), four, column), total)
        for row, row_totals in enumerate(totals):
            for n, total in enumerate(row_totals):
                index = builder.add(
                    builder.add(out, builder.mul(stride, _I64(row))), _I64(n * LANES)
                )
                place = _at(builder, sums, index, ir.FloatType(), _FLOATS)
                builder.store(builder.sitofp(builder.load(total), _FLOATS), place, align=4)

    return product
