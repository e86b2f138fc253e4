"""Strips of float32 as values in numba code: a portable way to keep part of a row in registers.

numba's own vectoriser reloads a row for every operation. Here a strip is an LLVM array of
vectors, which LLVM maps to whatever registers the processor has. See `layout` for the shapes.

Each `@intrinsic` below is called with types while numba compiles, and returns the signature and
the generator of the operation.
"""

import operator
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Self, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

Strip: TypeAlias = Any
"""A value of `StripType`, in the annotations of compiled code."""
Type: TypeAlias = Any
Context: TypeAlias = Any
Values: TypeAlias = Sequence[ir.Value]
Generator: TypeAlias = Callable[[Context, ir.IRBuilder, Any, Values], ir.Value]
Operation: TypeAlias = tuple[Any, Generator]

_FLOAT, _INT = ir.FloatType(), ir.IntType(32)
_CACHE_LINE = 64
_MOST_PREFETCHED = 7 * _CACHE_LINE
"""A processor stalls once about ten lines are on their way. It streams the rest by itself."""


class StripType(types.Type):  # type: ignore[misc]
    def __init__(self, vectors: int, lanes: int) -> None:
        self.vectors, self.lanes = vectors, lanes
        self.vector = ir.VectorType(_FLOAT, lanes)
        super().__init__(f"Strip({vectors}x{lanes})")

    @classmethod
    def of(cls, rows: Type) -> Self:
        return cls(*rows.dtype.typeof("strips").shape[1:])

    def places(self, builder: ir.IRBuilder, start: ir.Value, strip: ir.Value) -> Values:
        """The address of each vector of a strip, among strips that begin at `start`."""
        start = builder.bitcast(start, ir.ArrayType(self.vector, self.vectors).as_pointer())
        return [builder.gep(start, [strip, _INT(vector)]) for vector in range(self.vectors)]


@register_model(StripType)
class _StripModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: object, strip: StripType) -> None:
        super().__init__(manager, strip, ir.ArrayType(strip.vector, strip.vectors))


@intrinsic
def strip_count(_: Context, rows: Type) -> Operation:
    """How many strips each of `rows` has: a constant, so that a loop over one strip disappears."""
    return constant(rows.dtype.typeof("strips").shape[0], rows)


@intrinsic
def lane_count(_: Context, rows: Type) -> Operation:
    return constant(StripType.of(rows).lanes, rows)


@intrinsic
def address(_: Context, rows: Type, row: Type) -> Operation:
    def generate(context: Context, builder: ir.IRBuilder, _: Type, args: Values) -> ir.Value:
        return builder.ptrtoint(_row_address(context, builder, rows, *args), ir.IntType(64))

    return types.int64(rows, types.intp), generate


@intrinsic
def item(_: Context, array: Type, at: Type) -> Operation:
    """`array[at]`, without the test for a negative index that would slow an inner loop."""

    def generate(context: Context, builder: ir.IRBuilder, _: Type, args: Values) -> ir.Value:
        return builder.load(_row_address(context, builder, array, *args))

    return array.dtype(array, types.intp), generate


@intrinsic
def zeros(_: Context, rows: Type) -> Operation:
    """A strip of zeros, shaped like those of `rows`."""
    strip = StripType.of(rows)
    return strip(rows), lambda context, *_: context.get_value_type(strip)(None)


@intrinsic
def load(_: Context, rows: Type, row: Type, strip: Type) -> Operation:
    def generate(context: Context, builder: ir.IRBuilder, _: Type, args: Values) -> ir.Value:
        places = _places(context, builder, rows, *args)
        return cgutils.pack_array(builder, [builder.load(place, align=4) for place in places])

    return StripType.of(rows)(rows, types.intp, types.intp), generate


@intrinsic
def store(_: Context, rows: Type, row: Type, strip: Type, value: Type) -> Operation:
    def generate(context: Context, builder: ir.IRBuilder, _: Type, args: Values) -> None:
        for at, place in enumerate(_places(context, builder, rows, *args[:3])):
            builder.store(builder.extract_value(args[3], at), place, align=4)

    return types.void(rows, types.intp, types.intp, StripType.of(rows)), generate


@intrinsic
def prefetch(_: Context, rows: Type, row: Type) -> Operation:
    """Start fetching a row that will soon be changed, or a number that will be read."""

    def generate(context: Context, builder: ir.IRBuilder, _: Type, args: Values) -> None:
        start = builder.bitcast(_row_address(context, builder, rows, *args), cgutils.voidptr_t)
        size = context.get_abi_sizeof(context.get_data_type(rows.dtype))
        for_writing, keep_near, as_data = isinstance(rows.dtype, types.Record), 3, 1
        hints = [_INT(int(hint)) for hint in (for_writing, keep_near, as_data)]
        for offset in range(0, min(size, _MOST_PREFETCHED), _CACHE_LINE):
            line = builder.gep(start, [_INT(offset)])
            _call(builder, "llvm.prefetch.p0", ir.VoidType(), line, *hints)

    return types.void(rows, types.intp), generate


@intrinsic
def multiply_add(_: Context, a: Type, b: Type, c: Type) -> Operation:
    """`a * b + c`, in one instruction where the processor has one."""
    return _lane_by_lane(fused, a, b, c)


@intrinsic
def smaller(_: Context, a: Type, b: Type) -> Operation:
    return _lane_by_lane(lambda to, x, y: to.select(to.fcmp_ordered("<", x, y), x, y), a, b)


@intrinsic
def larger(_: Context, a: Type, b: Type) -> Operation:
    return _lane_by_lane(lambda to, x, y: to.select(to.fcmp_ordered(">", x, y), x, y), a, b)


def _define_operator(symbol: Callable[..., object], instruction: Callable[..., ir.Value]) -> None:
    operation = intrinsic(lambda _, a, b: _lane_by_lane(instruction, a, b))

    def for_strips(a: Type, b: Type) -> Callable[[Type, Type], Type] | None:
        def apply(a: Type, b: Type) -> Type:
            return operation(a, b)

        return apply if StripType in (type(a), type(b)) else None

    overload(symbol, jit_options={"forceinline": True}, strict=False)(for_strips)


_define_operator(operator.add, ir.IRBuilder.fadd)
_define_operator(operator.sub, ir.IRBuilder.fsub)
_define_operator(operator.mul, ir.IRBuilder.fmul)
_define_operator(operator.truediv, ir.IRBuilder.fdiv)


def constant(number: int, argument: Type) -> Operation:
    """An operation whose result the type of its argument decides."""
    return types.intp(argument), lambda context, *_: context.get_constant(types.intp, number)


def spread(builder: ir.IRBuilder, number: ir.Value, lanes: int) -> ir.Value:
    first_lane = builder.insert_element(ir.VectorType(_FLOAT, lanes)(None), number, _INT(0))
    return shuffle(builder, first_lane, first_lane, [0] * lanes)


def shuffle(builder: ir.IRBuilder, a: ir.Value, b: ir.Value, lanes: Iterable[int]) -> ir.Value:
    picked = list(lanes)
    return builder.shuffle_vector(a, b, ir.VectorType(_INT, len(picked))(picked))


def fused(builder: ir.IRBuilder, a: ir.Value, b: ir.Value, c: ir.Value) -> ir.Value:
    return _call(builder, f"llvm.fmuladd.v{a.type.count}f32", a.type, a, b, c)


def _row_address(
    context: Context, builder: ir.IRBuilder, rows: Type, array: ir.Value, row: ir.Value
) -> ir.Value:
    return builder.gep(context.make_array(rows)(context, builder, array).data, [row])


def _places(
    context: Context, builder: ir.IRBuilder, rows: Type, array: ir.Value, *position: ir.Value
) -> Values:
    """The address of each vector of the strip at `position`, which is a row and a strip."""
    row, strip = position
    return StripType.of(rows).places(
        builder, _row_address(context, builder, rows, array, row), strip
    )


def _lane_by_lane(instruction: Callable[..., ir.Value], *operands: Type) -> Operation:
    """Apply `instruction` to strips of one shape. A number stands for itself in every lane."""
    strip = next(operand for operand in operands if isinstance(operand, StripType))
    operands = tuple(strip if operand == strip else types.float32 for operand in operands)

    def vectors(builder: ir.IRBuilder, value: ir.Value) -> Values:
        if value.type != _FLOAT:
            return list(cgutils.unpack_tuple(builder, value))
        return [spread(builder, value, strip.lanes)] * strip.vectors

    def generate(context: Context, builder: ir.IRBuilder, _: Type, args: Values) -> ir.Value:
        groups = zip(*(vectors(builder, value) for value in args), strict=True)
        return cgutils.pack_array(builder, [instruction(builder, *group) for group in groups])

    return strip(*operands), generate


def _call(builder: ir.IRBuilder, name: str, result: ir.Type, *args: ir.Value) -> ir.Value:
    signature = ir.FunctionType(result, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), args)
