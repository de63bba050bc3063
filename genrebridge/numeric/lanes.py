"""A SIMD value for numba kernels: one float32 for each of `WIDTH` targets, held in registers.

`Lanes` values take `+ - * /` with each other and with numbers. LLVM maps them onto whatever vector
instructions the processor has. They live in C-contiguous float32 arrays whose last axis is `WIDTH` long.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

from genrebridge.numeric.compiling import inline, loop

WIDTH = 16
TINY = 1e-30  # keeps a divisor above 0

Floats = NDArray[np.float32]
Lanes = Any  # exists only inside kernels

_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)
_INTEGERS = ir.VectorType(ir.IntType(32), WIDTH)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__(f"Lanes{WIDTH}")


_LANES = _LanesType()
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _vector(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if kind == _LANES:
        return value
    number = context.cast(builder, value, kind, types.float32)
    first = builder.insert_element(_VECTOR(None), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _INTEGERS(None))


def _generator(emit: Callable[..., Any]) -> Callable[..., Any]:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(values, signature.args, strict=True)
        return emit(builder, *(_vector(context, builder, value, kind) for value, kind in pairs))

    return generate


def _elementwise(emit: Callable[..., Any]) -> Any:
    """A function of up to four lanes or numbers, from the instructions that `emit` writes."""
    generate = _generator(emit)
    typers = {
        1: lambda typing, a: (_LANES(a), generate),
        2: lambda typing, a, b: (_LANES(a, b), generate),
        4: lambda typing, a, b, c, d: (_LANES(a, b, c, d), generate),
    }
    return intrinsic(typers[emit.__code__.co_argcount - 1])


def _define_operator(instruction: str, *operators: Any) -> None:
    """By numba's low-level interface, for `overload` would compile a function for each pair of types."""
    generate = _generator(lambda builder, a, b: getattr(builder, instruction)(a, b, flags=["contract"]))
    for function in operators:
        type_callable(function)(lambda context: lambda a, b: _LANES if _LANES in (a, b) else None)
        for kinds in ((_LANES, _LANES), (_LANES, types.Number), (types.Number, _LANES)):
            lower_builtin(function, *kinds)(generate)


_define_operator("fadd", operator.add, operator.iadd)
_define_operator("fsub", operator.sub, operator.isub)
_define_operator("fmul", operator.mul, operator.imul)
_define_operator("fdiv", operator.truediv)

full = _elementwise(lambda builder, number: number)
# if_less(a, b, x, y) is x where a < b, and y elsewhere.
if_less = _elementwise(lambda builder, a, b, x, y: builder.select(builder.fcmp_ordered("<", a, b), x, y))
maximum = _elementwise(lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), b, a))
minimum = _elementwise(lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
absolute = _elementwise(
    lambda builder, a: builder.select(builder.fcmp_ordered("<", a, _VECTOR(None)), builder.fneg(a), a)
)
# Moves the low bits of each float into its exponent.
_low_bits_as_exponent = _elementwise(
    lambda builder, a: builder.bitcast(
        builder.shl(builder.bitcast(a, _INTEGERS), _INTEGERS([23] * WIDTH)), _VECTOR
    )
)


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    data = cgutils.create_struct_proxy(signature.args[0])(context, builder, values[0]).data
    row = context.cast(builder, values[1], signature.args[1], types.intp)
    start = builder.gep(data, [builder.mul(row, row.type(WIDTH))])
    return builder.bitcast(start, _VECTOR.as_pointer())


def _holds_lanes(array: Any) -> bool:
    return bool(array.dtype == types.float32 and array.layout == "C")


def _load(typing: Any, array: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=4, typ=_VECTOR)

    return (_LANES(array, row), generate) if _holds_lanes(array) else None


def _store(typing: Any, array: Any, row: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values), align=4)

    return (types.none(array, row, _LANES), generate) if _holds_lanes(array) else None


def _any_positive(typing: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        mask = builder.bitcast(builder.fcmp_ordered(">", values[0], _VECTOR(None)), ir.IntType(WIDTH))
        return builder.icmp_unsigned("!=", mask, mask.type(0))

    return types.boolean(_LANES), generate


load: Any = intrinsic(_load)
store: Any = intrinsic(_store)
any_positive: Any = intrinsic(_any_positive)


@inline
def decay(x: Lanes) -> Lanes:
    """exp(-|x|), to float32 accuracy. It stops falling at |x| = 40, well short of underflow."""
    power = minimum(absolute(x), 40) * -1.4426950408889634
    rounder = 1.5 * 2**23 + 127  # adding it leaves round(power) + 127 in the low bits
    rounded = power + rounder
    r = (power - (rounded - rounder)) * 0.6931471805599453
    series = 1 + r * (1 + r * (1 / 2 + r * (1 / 6 + r * (1 / 24 + r * (1 / 120 + r * (1 / 720))))))
    return series * _low_bits_as_exponent(rounded)


@inline
def log1p(x: Lanes) -> Lanes:
    """log(1 + x) for x from 0 to 1, by the series of artanh."""
    s = x / (2 + x)
    q = s * s
    return s * (2 + q * (2 / 3 + q * (2 / 5 + q * (2 / 7 + q * (2 / 9 + q * (2 / 11 + q * (2 / 13)))))))


def zeros(rows: int) -> Floats:
    """A (rows, WIDTH) array in which no row straddles a cache line."""
    buffer = np.zeros(rows * WIDTH + 16, np.float32)
    start = -buffer.__array_interface__["data"][0] % 64 // 4
    return buffer[start : start + rows * WIDTH].reshape(rows, WIDTH)


def dot(left: Floats, right: Floats) -> Floats:
    """The sum of the products, for each lane."""
    total = np.empty(WIDTH, np.float32)
    _dot(left, right, total)
    return total


@loop
def _dot(left: Floats, right: Floats, out: Floats) -> None:
    total = full(0)
    for row in range(len(left)):
        total += load(left, row) * load(right, row)
    store(out, 0, total)


@loop
def add_scaled(factors: Floats, values: Floats, out: Floats) -> None:
    """out += factors * values, with a factor for each lane. NumPy takes ten times as long over such short rows."""
    factor = load(factors, 0)
    for row in range(len(out)):
        store(out, row, load(out, row) + factor * load(values, row))
