"""Neighbours in float32, a tile of distances at a time, with no matrix of them in memory.

A candidate is one int64 *key*: its distance's bits above its row. Keys sort as the distances do,
and the lower row wins a tie.
"""

# mypy: disable-error-code="untyped-decorator"
import torch
import triton
import triton.language as tl
from torch import Tensor

QUERIES, TILE, MOST_NEIGHBOURS = 8, 256, 128
_NAN = tl.constexpr(0x7FC00000)
_EMPTY, _NEVER = tl.constexpr(0x7FC00001 << 32), tl.constexpr(2**63 - 1)


@triton.jit
def _block(queries: tl.tensor, QUERIES: tl.constexpr) -> tuple[tl.tensor, tl.tensor]:
    """This program's cloud and queries. Past the end, the last query is repeated."""
    blocks, program = tl.cdiv(queries, QUERIES), tl.program_id(0).to(tl.int64)
    rows = program % blocks * QUERIES + tl.arange(0, QUERIES)
    return program // blocks, tl.minimum(rows, queries - 1)


@triton.jit
def _distances(
    query: tl.tensor,
    points: tl.tensor,
    columns: tl.tensor,
    queries: tl.tensor,
    size: tl.tensor,
    CHANNELS: tl.constexpr,
) -> tl.tensor:
    """From pointers to the queries' first channel, and to the cloud's."""
    total = tl.zeros((query.shape[0], columns.shape[0]), tl.float32)
    for _ in range(CHANNELS):
        difference = tl.load(query)[:, None] - tl.load(points + columns, columns < size, 0)[None, :]
        total += difference * difference
        query += queries
        points += size
    return total


@triton.jit
def _keys(distances: tl.tensor, columns: tl.tensor, size: tl.tensor) -> tl.tensor:
    bits = tl.minimum(distances.to(tl.int32, bitcast=True) & 0x7FFFFFFF, _NAN)
    return tl.where((columns < size)[None, :], bits.to(tl.int64) << 32 | columns[None, :], _NEVER)


@triton.jit(do_not_specialize=["queries", "size", "k"])
def knn_kernel(
    query: tl.tensor,
    points: tl.tensor,
    out: tl.tensor,
    queries: tl.tensor,
    size: tl.tensor,
    k: tl.tensor,
    CHANNELS: tl.constexpr,
    ROOM: tl.constexpr,
    QUERIES: tl.constexpr,
    TILE: tl.constexpr,
) -> None:
    """Fill `out (B, Q, k)` with keys in any order, from `query (B, C, Q)`, `points (B, C, N)`."""
    cloud, rows = _block(queries, QUERIES)
    query, points = query + cloud * CHANNELS * queries + rows, points + cloud * CHANNELS * size
    slots = tl.arange(0, ROOM)[None, :] + tl.zeros((QUERIES, ROOM), tl.int64)
    best = tl.where(slots < k, slots + _EMPTY, -1)
    worst, start = tl.max(best, 1), size * 0
    while start < size:
        columns = start + tl.arange(0, TILE)
        keys = _keys(_distances(query, points, columns, queries, size, CHANNELS), columns, size)
        least = tl.min(keys, 1)
        while tl.max((least < worst).to(tl.int32), 0) > 0:  # the tile's best replaces the worst
            best = tl.where(best == worst[:, None], tl.minimum(least, worst)[:, None], best)
            keys = tl.where(keys == least[:, None], _NEVER, keys)
            worst, least = tl.max(best, 1), tl.min(keys, 1)
        start += TILE
    tl.store(out + (cloud * queries + rows[:, None]) * k + slots, best, slots < k)


@triton.jit(do_not_specialize=["queries", "size", "k"])
def ball_kernel(
    query: tl.tensor,
    points: tl.tensor,
    out: tl.tensor,
    queries: tl.tensor,
    size: tl.tensor,
    k: tl.tensor,
    reach: tl.tensor,
    CHANNELS: tl.constexpr,
    ROOM: tl.constexpr,
    QUERIES: tl.constexpr,
    TILE: tl.constexpr,
) -> None:
    """The same for the first rows whose squared distance is within `reach`."""
    cloud, rows = _block(queries, QUERIES)
    query, points = query + cloud * CHANNELS * queries + rows, points + cloud * CHANNELS * size
    out += (cloud * queries + rows[:, None]) * k
    count, padding = tl.zeros((QUERIES,), tl.int32), tl.full((QUERIES,), _NEVER, tl.int64)
    start = size * 0
    while (start < size) & (tl.min(count, 0) < k):
        columns = start + tl.arange(0, TILE)
        distances = _distances(query, points, columns, queries, size, CHANNELS)
        inside = (distances <= reach) & (columns < size)[None, :]
        places = count[:, None] + tl.cumsum(inside.to(tl.int32), 1) - 1
        tl.store(out + places, columns[None, :] + 0 * places, inside & (places < k))
        count += tl.sum(inside.to(tl.int32), 1)
        # The first point inside, or else the nearest.
        own = tl.min(_keys(tl.where(inside, 0.0, distances), columns, size), 1)
        padding = tl.minimum(padding, own)
        start += TILE
    slots = tl.arange(0, ROOM)[None, :] + tl.zeros((QUERIES, ROOM), tl.int64)
    row = padding.to(tl.int32)[:, None] + 0 * slots
    tl.store(out + slots, row, (slots >= count[:, None]) & (slots < k))


def serves(points: Tensor, k: int) -> bool:
    """Whether the kernels can search these points."""
    return points.dtype == torch.float32 and k <= MOST_NEIGHBOURS


def knn(query: Tensor, points: Tensor, k: int) -> tuple[Tensor, Tensor]:
    """See `pcbench.ops.knn`; `k <= N`."""
    keys = _searched(knn_kernel, query, points, k)
    keys = keys.sort().values if k > 1 else keys
    return (keys >> 32).int().view(torch.float32), keys & 0xFFFFFFFF


def ball_query(query: Tensor, points: Tensor, radius: float, k: int) -> Tensor:
    """See `pcbench.ops.ball_query`; `k <= N`."""
    reach = torch.tensor(radius * radius, dtype=torch.float32).item()
    return _searched(ball_kernel, query, points, k, reach)


def _searched(
    kernel: triton.JITFunction, query: Tensor, points: Tensor, k: int, *reach: float
) -> Tensor:
    (batch, queries, channels), size = query.shape, points.shape[1]
    out = query.new_empty(batch, queries, k, dtype=torch.int64)
    if out.numel():
        arguments = query.mT.contiguous(), points.mT.contiguous(), out, queries, size, k, *reach
        sizes = channels, max(triton.next_power_of_2(k), 2), QUERIES, TILE
        with torch.cuda.device_of(out):
            grid = (batch * triton.cdiv(queries, QUERIES),)
            kernel[grid](*arguments, *sizes, enable_fp_fusion=False)
    return out
