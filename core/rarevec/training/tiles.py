"""The three matrix products of a position, one tile at a time.

A tile is a few rows whose running sums stay in registers, so that each vector that is loaded serves
several multiply-adds. Its code is written out for each height up to its tallest, so the last tile
of a matrix needs no padding.

Each `@intrinsic` here takes a `ThreadBuffers`, a `Shape`, and the first row of the tile. See `simd`
for how an intrinsic works.
"""

# mypy: allow-untyped-decorators

from collections.abc import Callable
from itertools import product, zip_longest
from typing import Literal, NamedTuple, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from rarevec.training.simd import (
    Context,
    Operation,
    StripType,
    Type,
    Values,
    constant,
    fused,
    shuffle,
    spread,
)

Side: TypeAlias = Literal["targets", "contexts"]

TILE_WIDTH = 4
"""A tile of scores has this many contexts."""

_REGISTERS = {16: 32, 8: 16}
"""How many vectors of so many lanes a processor holds."""


class Shape(NamedTuple):
    """The size of a position's matrix of scores."""

    targets: int
    contexts: int
    stride: int
    """`contexts`, rounded up to whole vectors."""


@intrinsic
def score_height(_: Context, work: Type) -> Operation:
    return constant(_score_height(_strip_of(work)), work)


@intrinsic
def step_height(_: Context, work: Type) -> Operation:
    return constant(_step_height(_strip_of(work)), work)


@intrinsic
def score_tile(_: Context, work: Type, shape: Type, target: Type, context: Type) -> Operation:
    """Write the dot products of some targets with `TILE_WIDTH` contexts."""

    def write(code: _TileCode, targets: Values, context: ir.Value) -> None:
        builder, contexts = code.builder, code.count_from(context, TILE_WIDTH)

        def add_products(strip: ir.Value, sums: Values) -> Values:
            strips = [code.places("targets", [row], strip) for row in targets]
            strips += [code.places("contexts", [row], strip) for row in contexts]
            for places in zip(*strips, strict=True):
                loaded = code.load(places)
                pairs = product(loaded[:-TILE_WIDTH], loaded[-TILE_WIDTH:])
                sums = [fused(builder, *pair, to) for pair, to in zip(pairs, sums, strict=True)]
            return sums

        zeros = [code.strip.vector(None)] * len(targets) * TILE_WIDTH
        totals = _sum_each(builder, code.fold(code.strip_count, add_products, zeros))
        for at, row in enumerate(targets):
            line = shuffle(builder, totals, totals, range(at * TILE_WIDTH, (at + 1) * TILE_WIDTH))
            code.store([line], [builder.bitcast(code.score(row, context), line.type.as_pointer())])

    return _tile(work, shape, "targets", _score_height(_strip_of(work)), write)


@intrinsic
def step_contexts(_: Context, work: Type, shape: Type, context: Type, strip: Type) -> Operation:
    """Keep a strip of some contexts in `unmoved`, then add their multiples of the targets."""

    def write(code: _TileCode, contexts: Values, strip: ir.Value) -> None:
        def add_target(target: ir.Value, sums: Values) -> Values:
            factors = [code.score(target, row) for row in contexts]
            return code.add_multiples(factors, code.places("targets", [target], strip), sums)

        places = code.places("contexts", contexts, strip)
        vectors = code.load(places)
        code.store(vectors, [place for row in contexts for place in code.unmoved(row)])
        code.store(code.fold(code.shape.targets, add_target, vectors), places)

    return _tile(work, shape, "contexts", _step_height(_strip_of(work)), write)


@intrinsic
def step_targets(_: Context, work: Type, shape: Type, target: Type, strip: Type) -> Operation:
    """Add to a strip of some targets their multiples of the `unmoved` contexts."""

    def write(code: _TileCode, targets: Values, strip: ir.Value) -> None:
        def add_context(context: ir.Value, sums: Values) -> Values:
            factors = [code.score(row, context) for row in targets]
            return code.add_multiples(factors, code.unmoved(context), sums)

        zeros = [code.strip.vector(None)] * len(targets) * code.strip.vectors
        steps = code.fold(code.shape.contexts, add_context, zeros)
        # Each row is read only now: a noise word may be drawn twice, and other threads write too.
        for step, place in zip(steps, code.places("targets", targets, strip), strict=True):
            code.store([code.builder.fadd(*code.load([place]), step)], [place])

    return _tile(work, shape, "targets", _step_height(_strip_of(work)), write)


class _TileCode:
    """Writes the instructions that the tiles share."""

    def __init__(self, context: Context, builder: ir.IRBuilder, work: Type, args: Values) -> None:
        self.builder, self.strip = builder, _strip_of(work)
        self.shape = Shape(*cgutils.unpack_tuple(builder, args[1]))
        self.strip_count = cgutils.intp_t(_rows_of(work).dtype.typeof("strips").shape[0])
        fields = zip(work.fields, work, cgutils.unpack_tuple(builder, args[0]), strict=True)
        self._arrays = {
            name: context.make_array(kind)(context, builder, value).data
            for name, kind, value in fields
            if isinstance(kind, types.Array)
        }

    def count_from(self, first: ir.Value, count: int) -> Values:
        return [self.builder.add(first, first.type(at)) for at in range(count)]

    def fold(
        self, count: ir.Value, step: Callable[[ir.Value, Values], Values], start: Values
    ) -> Values:
        """A loop of `sums = step(index, sums)`."""
        sums = [cgutils.alloca_once_value(self.builder, value) for value in start]
        with cgutils.for_range(self.builder, count) as loop:
            self.store(step(loop.index, self.load(sums)), sums)
        return self.load(sums)

    def add_multiples(self, factors: Values, places: Values, sums: Values) -> Values:
        """`sums` has a strip for each factor. Add that factor times the strip at `places`."""
        spreads = [spread(self.builder, factor, self.strip.lanes) for factor in self.load(factors)]
        results = list(sums)
        # Vector by vector, so that only one of them needs a register at a time.
        for (at, vector), (row, factor) in product(
            enumerate(self.load(places)), enumerate(spreads)
        ):
            to = row * len(places) + at
            results[to] = fused(self.builder, factor, vector, sums[to])
        return results

    def places(self, side: Side, rows: Values, strip: ir.Value) -> Values:
        """The addresses of the vectors in one strip of each of `rows`."""
        builder = self.builder
        addresses = self.load([builder.gep(self._arrays[side], [row]) for row in rows])
        starts = [builder.inttoptr(address, cgutils.voidptr_t) for address in addresses]
        return [place for start in starts for place in self.strip.places(builder, start, strip)]

    def unmoved(self, context: ir.Value) -> Values:
        return self.strip.places(self.builder, self._arrays["unmoved"], context)

    def score(self, target: ir.Value, context: ir.Value) -> ir.Value:
        """The address of a score."""
        at = self.builder.add(self.builder.mul(target, self.shape.stride), context)
        return self.builder.gep(self._arrays["scores"], [at])

    def load(self, places: Values) -> Values:
        return [self.builder.load(place, align=4) for place in places]

    def store(self, values: Values, places: Values) -> None:
        for value, place in zip(values, places, strict=True):
            self.builder.store(value, place, align=4)


def _tile(
    work: Type,
    shape: Type,
    side: Side,
    tallest: int,
    write: Callable[[_TileCode, Values, ir.Value], None],
) -> Operation:
    """Have `write` write a tile of each height, in a branch for when so many rows are left."""

    def generate(context: Context, builder: ir.IRBuilder, _: Type, args: Values) -> None:
        code, (first, other) = _TileCode(context, builder, work, args), args[2:]
        left = builder.sub(getattr(code.shape, side), first)
        for height in range(tallest, 0, -1):
            fits = builder.icmp_signed(">=" if height == tallest else "==", left, left.type(height))
            with builder.if_then(fits):
                write(code, code.count_from(first, height), other)

    return types.void(work, shape, types.intp, types.intp), generate


def _rows_of(work: Type) -> Type:
    return work[work.fields.index("window")]


def _strip_of(work: Type) -> StripType:
    return StripType.of(_rows_of(work))


def _score_height(strip: StripType) -> int:
    """The scores of a tile fill one vector."""
    return strip.lanes // TILE_WIDTH


def _step_height(strip: StripType) -> int:
    """Each row takes a strip of registers and one for its factor. One more is loaded."""
    return min((_REGISTERS[strip.lanes] - 1) // (strip.vectors + 1), _score_height(strip))


def _sum_each(builder: ir.IRBuilder, vectors: Values) -> ir.Value:
    """One vector whose lane i is the sum of `vectors[i]`, for the price of about one sum each.

    Every round packs two vectors into one, by adding the two halves of each partial sum.
    """
    span = lanes = vectors[0].type.count
    while span > 1:
        span //= 2
        halves = [[at for at in range(2 * lanes) if at // span % 2 == half] for half in (0, 1)]
        vectors = [
            builder.fadd(*(shuffle(builder, a, b, half) for half in halves))
            for a, b in zip_longest(vectors[::2], vectors[1::2], fillvalue=vectors[-1])
        ]
    return vectors[0]
