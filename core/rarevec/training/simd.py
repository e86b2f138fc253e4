"""Strips of float32 as values in numba code: a portable way to keep part of a row in registers.

numba's own vectoriser reloads a row for every operation. Here a strip is an LLVM array of
vectors, which LLVM maps to whatever registers the processor has. See `layout` for the shapes.

Each `@intrinsic` below is called with types while numba compiles, and returns the signature and
the generator of the operation.
"""

import operator
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from typing import Any, TypeAlias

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

TILE_ROWS, TILE_COLUMNS = 2, 4
"""`add_products` pairs this many rows of one matrix with this many of another."""

_FLOAT, _INT = ir.FloatType(), ir.IntType(32)
_CACHE_LINE = 64


class StripType(types.Type):  # type: ignore[misc]
    """`widths` gives the lanes of each vector."""

    def __init__(self, widths: Iterable[int]) -> None:
        self.widths = tuple(widths)
        super().__init__(f"Strip{self.widths}")

    @property
    def vectors(self) -> list[ir.VectorType]:
        return [ir.VectorType(_FLOAT, width) for width in self.widths]


@register_model(StripType)
class _StripModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: object, strip: StripType) -> None:
        super().__init__(manager, strip, ir.LiteralStructType(strip.vectors))


@intrinsic
def strip_count(_: Context, rows: Type) -> Operation:
    """How many strips each of `rows` has: a constant, so that a loop over one strip disappears."""
    count = rows.dtype.typeof("strips").shape[0]
    return types.intp(rows), lambda context, *_: context.get_constant(types.intp, count)


@intrinsic
def lane_count(_: Context, rows: Type) -> Operation:
    lanes = _strip_of(rows).widths[0]
    return types.intp(rows), lambda context, *_: context.get_constant(types.intp, lanes)


@intrinsic
def item(_: Context, array: Type, at: Type) -> Operation:
    """`array[at]`, without the test for a negative index that would slow an inner loop."""

    def generate(context: Context, builder: ir.IRBuilder, _: Type, args: Values) -> ir.Value:
        return builder.load(_row_address(context, builder, array, *args))

    return array.dtype(array, types.intp), generate


@intrinsic
def zeros(_: Context, rows: Type) -> Operation:
    """A strip of zeros, shaped like those of `rows`."""
    strip = _strip_of(rows)
    return strip(rows), lambda context, *_: context.get_value_type(strip)(None)


@intrinsic
def load(_: Context, rows: Type, row: Type, strip: Type) -> Operation:
    def generate(context: Context, builder: ir.IRBuilder, _: Type, args: Values) -> ir.Value:
        places = _places(context, builder, rows, *args)
        return cgutils.pack_struct(builder, [builder.load(place, align=4) for place in places])

    return _strip_of(rows)(rows, types.intp, types.intp), generate


@intrinsic
def store(_: Context, rows: Type, row: Type, strip: Type, value: Type) -> Operation:
    def generate(context: Context, builder: ir.IRBuilder, _: Type, args: Values) -> None:
        for at, place in enumerate(_places(context, builder, rows, *args[:3])):
            builder.store(builder.extract_value(args[3], at), place, align=4)

    return types.void(rows, types.intp, types.intp, _strip_of(rows)), generate


@intrinsic
def prefetch(_: Context, rows: Type, row: Type) -> Operation:
    """Start fetching a whole row that will soon be changed, or a number that will be read."""

    def generate(context: Context, builder: ir.IRBuilder, _: Type, args: Values) -> None:
        start = builder.bitcast(_row_address(context, builder, rows, *args), cgutils.voidptr_t)
        size = context.get_abi_sizeof(context.get_data_type(rows.dtype))
        for_writing, keep_near, as_data = isinstance(rows.dtype, types.Record), 3, 1
        hints = [_INT(int(hint)) for hint in (for_writing, keep_near, as_data)]
        for offset in range(0, size, _CACHE_LINE):
            line = builder.gep(start, [_INT(offset)])
            _call(builder, "llvm.prefetch.p0", ir.VoidType(), line, *hints)

    return types.void(rows, types.intp), generate


@intrinsic
def zero_tile(_: Context, rows: Type) -> Operation:
    """Running sums for `add_products`: one vector for each pair of rows."""
    tile = StripType(_strip_of(rows).widths[:1] * TILE_ROWS * TILE_COLUMNS)
    return tile(rows), lambda context, *_: context.get_value_type(tile)(None)


@intrinsic
def add_products(
    _: Context, tile: Type, rows: Type, lefts: Type, others: Type, rights: Type, strip: Type
) -> Operation:
    """Add the products of each of `rows[lefts]` with each of `others[rights]`, over one strip.

    Each vector is loaded once and used for several sums, which are independent of each other.
    """
    lefts, rights = (types.UniTuple(types.intp, size) for size in (TILE_ROWS, TILE_COLUMNS))

    def generate(context: Context, builder: ir.IRBuilder, _: Type, args: Values) -> ir.Value:
        sums = cgutils.unpack_tuple(builder, args[0])
        strips = [
            _places(context, builder, rows, matrix, number, args[5])
            for matrix, numbers in (args[1:3], args[3:5])
            for number in cgutils.unpack_tuple(builder, numbers)
        ]
        # The half vector comes first, where its products start the sums and need no addition.
        for places in reversed(list(zip(*strips, strict=True))):
            loaded = [builder.load(place, align=4) for place in places]
            pairs = [(a, b) for a in loaded[:TILE_ROWS] for b in loaded[TILE_ROWS:]]
            sums = [_add_product(builder, *pair, to) for pair, to in zip(pairs, sums, strict=True)]
        return cgutils.pack_struct(builder, sums)

    return tile(tile, rows, lefts, rows, rights, types.intp), generate


@intrinsic
def store_tile(_: Context, out: Type, at: Type, stride: Type, tile: Type) -> Operation:
    """Finish the tile's dot products, and write them to `out[at + row * stride + column]`."""

    def generate(context: Context, builder: ir.IRBuilder, _: Type, args: Values) -> None:
        totals = _sum_each(builder, cgutils.unpack_tuple(builder, args[3]))
        place = builder.gep(context.make_array(out)(context, builder, args[0]).data, [args[1]])
        for row in range(TILE_ROWS):
            columns = range(row * TILE_COLUMNS, (row + 1) * TILE_COLUMNS)
            line = _shuffle(builder, totals, totals, columns)
            builder.store(line, builder.bitcast(place, line.type.as_pointer()), align=4)
            place = builder.gep(place, [args[2]])

    return types.void(out, types.intp, types.intp, tile), generate


@intrinsic
def total(_: Context, strip: Type) -> Operation:
    """The sum of the lanes of a strip of one vector."""

    def generate(context: Context, builder: ir.IRBuilder, _: Type, args: Values) -> ir.Value:
        sums = _sum_each(builder, cgutils.unpack_tuple(builder, args[0]))
        return builder.extract_element(sums, _INT(0))

    return types.float32(strip), generate


@intrinsic
def multiply_add(_: Context, a: Type, b: Type, c: Type) -> Operation:
    """`a * b + c`, in one instruction where the processor has one."""
    return _lane_by_lane(_fused, a, b, c)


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


def _strip_of(rows: Type) -> StripType:
    (_, vectors, lanes), (rest,) = (rows.dtype.typeof(name).shape for name in ("strips", "rest"))
    return StripType([lanes] * vectors + [rest] * bool(rest))


def _row_address(
    context: Context, builder: ir.IRBuilder, rows: Type, array: ir.Value, row: ir.Value
) -> ir.Value:
    return builder.gep(context.make_array(rows)(context, builder, array).data, [row])


def _places(
    context: Context, builder: ir.IRBuilder, rows: Type, array: ir.Value, *position: ir.Value
) -> list[ir.Value]:
    """The address of each vector of the strip at `position`, which is a row and a strip."""
    shape, (row, strip) = _strip_of(rows), position
    strips = ir.ArrayType(_FLOAT, sum(shape.widths)).as_pointer()
    start = builder.bitcast(_row_address(context, builder, rows, array, row), strips)
    return [
        builder.bitcast(builder.gep(start, [strip, _INT(offset)]), vector.as_pointer())
        for vector, offset in zip(shape.vectors, accumulate(shape.widths, initial=0), strict=False)
    ]


def _lane_by_lane(instruction: Callable[..., ir.Value], *operands: Type) -> Operation:
    """Apply `instruction` to strips of one shape. A number stands for itself in every lane."""
    strip = next(operand for operand in operands if isinstance(operand, StripType))
    operands = tuple(strip if operand == strip else types.float32 for operand in operands)

    def vectors(builder: ir.IRBuilder, value: ir.Value) -> Values:
        if value.type != _FLOAT:
            return list(cgutils.unpack_tuple(builder, value))
        first_lane = builder.insert_element(strip.vectors[0](None), value, _INT(0))
        spread = _shuffle(builder, first_lane, first_lane, [0] * strip.widths[0])
        return [_shuffle(builder, spread, spread, range(width)) for width in strip.widths]

    def generate(context: Context, builder: ir.IRBuilder, _: Type, args: Values) -> ir.Value:
        groups = zip(*(vectors(builder, value) for value in args), strict=True)
        return cgutils.pack_struct(builder, [instruction(builder, *group) for group in groups])

    return strip(*operands), generate


def _sum_each(builder: ir.IRBuilder, vectors: Values) -> ir.Value:
    """One vector whose lane i is the sum of `vectors[i]`, for the price of about one sum each.

    Every round packs two vectors into one, by adding the two halves of each partial sum.
    """
    span = vectors[0].type.count
    while span > 1:
        width = vectors[0].type.count * min(len(vectors), 2)
        span //= 2
        halves = [[lane for lane in range(width) if lane // span % 2 == half] for half in (0, 1)]
        vectors = [
            builder.fadd(*(_shuffle(builder, a, b, lanes) for lanes in halves))
            for a, b in zip(vectors[::2], vectors[1::2] or vectors, strict=True)
        ]
    return vectors[0]


def _shuffle(builder: ir.IRBuilder, a: ir.Value, b: ir.Value, lanes: Iterable[int]) -> ir.Value:
    picked = list(lanes)
    return builder.shuffle_vector(a, b, ir.VectorType(_INT, len(picked))(picked))


def _add_product(builder: ir.IRBuilder, a: ir.Value, b: ir.Value, to: ir.Value) -> ir.Value:
    if a.type == to.type:
        return _fused(builder, a, b, to)
    widened = _shuffle(builder, builder.fmul(a, b), a.type(None), range(to.type.count))
    return builder.fadd(widened, to, flags=("nsz",))


def _fused(builder: ir.IRBuilder, a: ir.Value, b: ir.Value, c: ir.Value) -> ir.Value:
    return _call(builder, f"llvm.fmuladd.v{a.type.count}f32", a.type, a, b, c)


def _call(builder: ir.IRBuilder, name: str, result: ir.Type, *args: ir.Value) -> ir.Value:
    signature = ir.FunctionType(result, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), args)
