"""Sixteen numbers as one value inside a kernel, for loops that numba would not vectorise.

They become LLVM vectors, which it splits to fit any processor. Each lane rounds as the scalar
operation would. `+ - * < <= > == & |` take lanes on the left, and lanes or a number on the right.
"""

# mypy: disable-error-code="untyped-decorator,misc"
import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model

WIDTH = 16


class Lanes(types.Type):
    def __init__(self, dtype: Any, width: int = WIDTH) -> None:
        self.dtype, self.width = dtype, width
        super().__init__(f"Lanes({dtype}, {width})")


@register_model(Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Lanes) -> None:
        element = manager.lookup(kind.dtype).get_value_type()
        super().__init__(manager, kind, ir.VectorType(element, kind.width))


def _as_lanes(context: Any, builder: Any, value: Any, given: Any, wanted: Lanes) -> Any:
    if isinstance(given, Lanes):
        assert given == wanted
        return value
    blank = ir.Constant(context.get_value_type(wanted), ir.Undefined)
    number = context.cast(builder, value, given, wanted.dtype)
    first = builder.insert_element(blank, number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, blank, ir.VectorType(ir.IntType(32), wanted.width)(None))


def _address(
    context: Any, builder: Any, kind: Any, table: Any, row: Any, like: Lanes | None = None
) -> Any:
    """Of a row; with `like`, of such lanes at a single number's place."""
    assert kind.layout == "C" and (not like or like.dtype == kind.dtype)
    start = row if like else builder.mul(row, row.type(WIDTH))
    place = builder.gep(context.make_array(kind)(context, builder, table).data, [start])
    return builder.bitcast(place, context.get_value_type(like or Lanes(kind.dtype)).as_pointer())


@intrinsic
def load(_: Any, table: Any, row: Any) -> Any:
    """A row of a C-contiguous `(rows, WIDTH)` array."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, table, *values), align=1)

    return Lanes(table.dtype)(table, types.intp), build


@intrinsic
def store(_: Any, table: Any, row: Any, given: Any) -> Any:
    """Write lanes, or one number into all, as a row of such an array."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        own = _as_lanes(context, builder, values[2], given, Lanes(table.dtype))
        builder.store(own, _address(context, builder, table, *values[:2]), align=1)

    return types.void(table, types.intp, given), build


@intrinsic(prefer_literal=True)
def zeros(_: Any, width: Any) -> Any:
    """So many float32 lanes, where `width` is a constant. Wide ones fill several registers."""
    kind = Lanes(types.float32, width.literal_value)
    return kind(width), lambda context, *_: context.get_value_type(kind)(None)


@intrinsic
def take(_: Any, flat: Any, place: Any, like: Any) -> Any:
    """The numbers from `flat[place]` on, as many as `like` has lanes."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, flat, values[0], values[1], like), align=1)

    return like(flat, types.intp, like), build


@intrinsic
def put(_: Any, flat: Any, place: Any, given: Any) -> Any:
    """Write lanes from `flat[place]` on."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(
            values[2], _address(context, builder, flat, values[0], values[1], given), align=1
        )

    return types.void(flat, types.intp, given), build


@intrinsic
def where(_: Any, mask: Any, chosen: Any, other: Any) -> Any:
    """As NumPy's; `other` is lanes."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = _as_lanes(context, builder, values[1], chosen, other)
        return builder.select(values[0], first, values[2])

    return other(mask, chosen, other), build


@intrinsic
def multiply_add(_: Any, left: Any, right: Any, added: Any) -> Any:
    """`left * right + added`, rounded once where the processor can, as matrix products are."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        product = builder.fmul(
            values[0], _as_lanes(context, builder, values[1], right, left), flags=["contract"]
        )
        return builder.fadd(product, values[2], flags=["contract"])

    return left(left, right, added), build


@intrinsic
def some(_: Any, mask: Any) -> Any:
    """Whether any lane is true."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        bits = ir.IntType(WIDTH)
        return builder.icmp_unsigned("!=", builder.bitcast(values[0], bits), bits(0))

    return types.boolean(mask), build


def _define(operation: Callable[..., Any], name: str) -> None:
    """`name` is a comparison's symbol, or a method of LLVM's builder."""
    compares = not name[0].isalpha()

    @intrinsic
    def apply(_: Any, left: Any, right: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            pair = values[0], _as_lanes(context, builder, values[1], right, left)
            if not compares:
                return getattr(builder, name)(*pair)
            real = isinstance(left.dtype, types.Float)
            return (builder.fcmp_ordered if real else builder.icmp_signed)(name, *pair)

        return (Lanes(types.boolean) if compares else left)(left, right), build

    @overload(operation)
    def _(left: Any, right: Any) -> Any:
        def of_lanes(left: Any, right: Any) -> Any:
            return apply(left, right)

        return of_lanes if isinstance(left, Lanes) else None


_NAMES = {"add": "fadd", "sub": "fsub", "mul": "fmul", "and_": "and_", "or_": "or_"}
for _operation, _name in (_NAMES | {"lt": "<", "le": "<=", "gt": ">", "eq": "=="}).items():
    _define(getattr(operator, _operation), _name)
