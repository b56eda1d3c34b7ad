"""A few numbers that compiled code treats as one, held in the processor's vector registers.

`+ − * /` work lane by lane, and a plain number stands for copies of itself, as in numpy. The
compiler vectorises a long loop unasked, but spends most of a short one on getting ready.
"""

import math
import operator
from collections.abc import Callable, Iterator
from typing import Any, cast

import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from core.arrays import Floats
from core.compiled import kernel

LANES, WIDE = 8, 16
"""Few lanes give one answer soonest, and many give the most answers a second."""
TILE = WIDE if binding.get_host_cpu_features().get("avx512f") else LANES
"""The most lanes of which four sums, and what is added to them, fit in the registers."""
Lanes = Floats

# What numba asks of an intrinsic: its signature, and a function that writes its instructions.
_Typed = tuple[Any, Callable[..., Any]]


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, count: int) -> None:
        super().__init__(f"Lanes{count}")
        self.count = count


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _LanesType) -> None:
        super().__init__(manager, kind, ir.VectorType(ir.DoubleType(), kind.count))


def _lanes_among(*kinds: Any) -> _LanesType | None:
    return next((kind for kind in kinds if isinstance(kind, _LanesType)), None)


def _picked(builder: Any, vector: Any, places: list[int]) -> Any:
    which = ir.Constant(ir.VectorType(ir.IntType(32), len(places)), places)
    return builder.shuffle_vector(vector, vector, which)


def _spread(builder: Any, values: Any, kind: Any) -> Iterator[Any]:
    """Each value as `kind`, which turns a plain number into copies of itself."""
    for value in values:
        if isinstance(kind, _LanesType) and not isinstance(value.type, ir.VectorType):
            one = ir.VectorType(value.type, 1)(ir.Undefined)
            one = builder.insert_element(one, value, ir.IntType(32)(0))
            yield _picked(builder, one, [0] * kind.count)
        else:
            yield value


def _address(context: Any, builder: Any, signature: Any, arguments: Any, vector: Any) -> Any:
    kind, places = signature.args[0], cgutils.unpack_tuple(builder, arguments[1])
    array = context.make_array(kind)(context, builder, arguments[0])
    first = cgutils.get_item_pointer(context, builder, kind, array, places)
    return builder.bitcast(first, vector.as_pointer())


def _loading(count: int) -> Callable[[Floats, tuple[int, ...]], Lanes]:
    def load(_: Any, array: Any, index: Any) -> _Typed:
        def write(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            vector = context.get_value_type(signature.return_type)
            address = _address(context, builder, signature, arguments, vector)
            return builder.load(address, align=8, typ=vector)

        return _LanesType(count)(array, types.UniTuple(types.intp, len(index))), write

    return cast(Callable[[Floats, tuple[int, ...]], Lanes], intrinsic(load))


def _store(_: Any, array: Any, index: Any, value: Any) -> _Typed:
    def write(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        (lanes,) = _spread(builder, arguments[2:], _lanes_among(value, _LanesType(LANES)))
        builder.store(lanes, _address(context, builder, signature, arguments, lanes.type), align=8)

    return types.void(array, types.UniTuple(types.intp, len(index)), value), write


def _prefetch(_: Any, array: Any, index: Any) -> _Typed:
    def write(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address, flag = (
            _address(context, builder, signature, arguments, ir.IntType(8)),
            ir.IntType(32),
        )
        kind = ir.FunctionType(ir.VoidType(), [address.type, flag, flag, flag])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, flag(0), flag(3), flag(1)])  # To read, and keep, data.

    return types.void(array, types.UniTuple(types.intp, len(index))), write


def _choose(_: Any, a: Any, b: Any, then: Any, otherwise: Any) -> _Typed:
    kind = _lanes_among(a, b, then, otherwise) or types.float64

    def write(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        left, right, *options = _spread(builder, arguments, kind)
        return builder.select(builder.fcmp_ordered(">", left, right), *options)

    return kind(a, b, then, otherwise), write


def _folding(instruction: str) -> Callable[[Lanes], float]:
    def fold(_: Any, value: Any) -> _Typed:
        def write(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            vector = arguments[0]
            while half := vector.type.count // 2:
                halves = (_picked(builder, vector, [*range(k, k + half)]) for k in (0, half))
                vector = getattr(builder, instruction)(*halves)
            return builder.extract_element(vector, ir.IntType(32)(0))

        return types.float64(value), write

    return cast(Callable[[Lanes], float], intrinsic(fold))


def _define(operation: Callable[..., Any], instruction: str) -> None:
    def typer(context: Any) -> Callable[[Any, Any], Any]:
        return lambda a, b: _lanes_among(a, b)

    def write(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return getattr(builder, instruction)(*_spread(builder, arguments, signature.return_type))

    type_callable(operation)(typer)
    for pair in ((_LanesType, _LanesType), (_LanesType, types.Float), (types.Float, _LanesType)):
        lower_builtin(operation, *pair)(write)


for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _define(getattr(operator, _name), _instruction)
    _define(getattr(operator, f"i{_name}"), _instruction)

load, load_wide, load_tile = _loading(LANES), _loading(WIDE), _loading(TILE)
"""The numbers of a C-order array that begin at an index. Bounds are not checked."""
store: Callable[[Floats, tuple[int, ...], Lanes | float], None] = intrinsic(_store)
prefetch: Callable[[Floats, tuple[int, ...]], None] = intrinsic(_prefetch)
"""Have the numbers at an index brought into the cache, without waiting for them."""
if_greater: Callable[..., Any] = intrinsic(_choose)
"""if_greater(a, b, c, d) is c where a > b, and otherwise d. It takes plain numbers too."""
total, product = _folding("fadd"), _folding("fmul")


@kernel(inline=True)
def clamp[Numbers: (float, Lanes)](
    value: Numbers, low: Numbers | float, high: Numbers | float
) -> Numbers:
    """The nearest number from `low` to `high`. NaN stays."""
    raised = if_greater(low, value, low, value)
    clamped: Numbers = if_greater(raised, high, high, raised)
    return clamped


def padded(count: int, lanes: int = LANES) -> int:
    """`count`, rounded up to whole lanes."""
    return -(-count // lanes) * lanes


def aligned_zeros(*shape: int) -> Floats:
    """Zeros that begin a line of the cache. Lanes that straddle two lines take longer to load."""
    size = math.prod(shape)
    room = np.zeros(size + 8)
    first = -room.ctypes.data % 64 // 8
    return room[first : first + size].reshape(shape)
