"""Spreading a kernel over torch's OpenMP threads from within another kernel.

No thread touches Python, so this repays jobs of microseconds, where `jit.spread` needs far longer.
"""

# mypy: disable-error-code="untyped-decorator"
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from pcbench.kernels.jit import kernel

# From `threads.team`: the address of GOMP_parallel, and the number of threads.
Team = tuple[int, int]
# Fewer elementary steps than this (about 5 µs) do not repay a thread.
STEPS_A_PART = 40_000
_WORD, _HALF, _POINTER = ir.IntType(64), ir.IntType(32), ir.IntType(8).as_pointer()


@kernel
def parts_for(team: Team, rows: int, steps_per_row: int) -> int:
    """Into how many parts to cut a job."""
    return max(1, min(team[1], rows, rows * steps_per_row // STEPS_A_PART))


def in_parts(body: Any) -> Any:
    """Turn the kernel `body(*arguments, part, start, stop)` into one that covers all rows.

    Other kernels call the result as `(team, parts, rows, arguments)`.
    """

    @intrinsic
    def launch(typing: Any, team: Any, parts: Any, rows: Any, arguments: Any) -> Any:
        own = typing.resolve_value_type(body).get_call_type(
            typing, (*arguments, *[types.intp] * 3), {}
        )
        compiled = body.get_compile_result(own)

        def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
            context.add_linking_libs([compiled.library])
            # The next part, the number that succeeded, and then all that was given.
            fields = cgutils.make_anonymous_struct(builder, [_WORD(0), _WORD(0), *values[1:]])
            shared = cgutils.alloca_once_value(builder, fields)
            worker = _worker(context, builder.module, shared.type, compiled, arguments)
            address, threads = cgutils.unpack_tuple(builder, values[0])
            given = builder.bitcast(shared, _POINTER)
            with builder.if_else(builder.icmp_signed(">", values[1], _WORD(1))) as (many, one):
                with many:
                    kind = ir.FunctionType(ir.VoidType(), [worker.type, _POINTER, _HALF, _HALF])
                    start = builder.inttoptr(address, kind.as_pointer())
                    builder.call(start, [worker, given, builder.trunc(threads, _HALF), _HALF(0)])
                with one:
                    builder.call(worker, [given])
            done = builder.load(cgutils.gep_inbounds(builder, shared, 0, 1))
            with builder.if_then(builder.icmp_signed("<", done, values[1]), likely=False):
                context.call_conv.return_user_exc(builder, MemoryError, ("in a kernel",))

        return types.void(team, types.intp, types.intp, arguments), build

    return launch


def _worker(context: Any, module: Any, layout: Any, compiled: Any, given: Any) -> Any:
    """What each thread runs: it takes parts until none is left."""
    kind = ir.FunctionType(ir.VoidType(), [_POINTER])
    function = ir.Function(module, kind, module.get_unique_name("worker"))
    function.linkage = "internal"
    entry, loop, work, end = (function.append_basic_block() for _ in range(4))
    builder = ir.IRBuilder(entry)
    shared = builder.bitcast(function.args[0], layout)
    fields = [cgutils.gep_inbounds(builder, shared, 0, i) for i in range(5)]
    parts, rows, packed = map(builder.load, fields[2:])
    builder.branch(loop)
    builder.position_at_end(loop)
    part = builder.atomic_rmw("add", fields[0], _WORD(1), "monotonic")
    builder.cbranch(builder.icmp_signed("<", part, parts), work, end)
    builder.position_at_end(work)
    span = [builder.sdiv(builder.mul(rows, n), parts) for n in (part, builder.add(part, _WORD(1)))]
    values = zip(
        cgutils.unpack_tuple(builder, packed), given, compiled.signature.args, strict=False
    )
    arguments = [*(context.cast(builder, *value) for value in values), part, *span]
    status, _ = context.call_internal_no_propagate(
        builder, compiled.fndesc, compiled.signature, arguments
    )
    builder.atomic_rmw("add", fields[1], builder.zext(status.is_ok, _WORD), "monotonic")
    builder.branch(loop)
    ir.IRBuilder(end).ret_void()
    return function
