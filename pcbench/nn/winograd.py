"""3×3 convolution at stride 1 by Winograd's transforms, on channel-last images `(B, H, W, C)`."""

import math
from collections.abc import Iterator
from functools import lru_cache, partial, reduce
from operator import iadd

import numpy as np
import torch
from torch import Tensor

from pcbench.kernels import winograd
from pcbench.kernels.jit import spans, spread
from pcbench.kernels.lanes import WIDTH
from pcbench.kernels.threads import together
from pcbench.kernels.winograd import OF_KERNEL, OUTPUTS, PLANES, ROOM, SIDE, TAPS, Tiles
from pcbench.nn.tuned import rows_of
from pcbench.types import Array

_Share = tuple[Tiles, Tiles, tuple[Array, Array]]
Pair = tuple[int, int]
# With fewer tiles or channels, the transforms cost more than they save.
FEWEST_TILES, FEWEST_CHANNELS = 96, 32
# A thread takes so many tiles through all steps at once.
AT_ONCE = 96


def pays(x: Tensor, width: int) -> bool:
    """Whether it can and should convolve `x` to `width` channels."""
    batch, height, across, channels = x.shape
    enough = batch * (height // OUTPUTS) * (across // OUTPUTS) >= FEWEST_TILES
    return enough and min(channels, width) >= FEWEST_CHANNELS and not (channels | width) % WIDTH


def convolve(x: Tensor, weight: Tensor, padding: Pair) -> Tensor:
    """With `weight (D, C, 3, 3)`, and up to 2 zeros of `padding` above and at the sides."""
    (width, channels), threads = weight.shape[:2], torch.get_num_threads()
    taps, kernels = _empty(TAPS**2, channels, width), _empty(PLANES, channels, width)
    turned = weight.detach().flatten(2).permute(2, 1, 0).numpy()

    def prepare(start: int, stop: int) -> None:
        winograd.copy_turned(turned, taps, start, stop)
        _by_channel(OF_KERNEL, taps, kernels, slice(start, stop))

    spread(prepare, channels, 8 * PLANES * width, threads)
    height, across = (n + 2 * pad - 2 for n, pad in zip(x.shape[1:3], padding, strict=True))
    out = x.new_empty(len(x), height, across, width)
    shares = _shares(x, out, padding)
    together([partial(winograd.convolve, *share, kernels) for share in shares], threads)
    return out


def weight_gradient(x: Tensor, given: Tensor, padding: Pair) -> Tensor:
    """`(D, C, 3, 3)`, from the gradient `given` of the output."""
    (channels, width), threads = (x.shape[-1], given.shape[-1]), torch.get_num_threads()

    def part(share: _Share, kernels: Array, taps: Array) -> Array:
        winograd.correlate(*share, kernels)
        _by_channel(OF_KERNEL.T.copy(), kernels, taps, slice(None))
        return taps

    calls = [
        partial(part, share, _empty(PLANES, channels, width), _empty(TAPS**2, channels, width))
        for share in _shares(x, given, padding)
    ]
    taps, out = reduce(iadd, together(calls, threads)), _empty(width, TAPS**2, channels)
    copy = partial(winograd.copy_turned, taps.transpose(0, 2, 1), out.transpose(1, 0, 2))
    spread(copy, width, 8 * TAPS**2 * channels, threads)
    return torch.from_numpy(out).unflatten(1, (TAPS, TAPS)).permute(0, 3, 1, 2)


def _shares(x: Tensor, out: Tensor, padding: Pair) -> Iterator[_Share]:
    """For each thread its tiles of both images, and room to transform them in its own cache."""
    channels, width = x.shape[-1], out.shape[-1]
    source, target = rows_of(x).reshape(-1), rows_of(out).reshape(-1)
    reads, writes = _pixels(x.shape[:3], out.shape[1:3], padding)
    threads = min(torch.get_num_threads(), math.ceil(len(reads) / AT_ONCE))
    for start, stop in spans(len(reads), PLANES * channels * width // WIDTH, threads):
        size = math.ceil((stop - start) / math.ceil((stop - start) / AT_ONCE))
        room = _empty(size, ROOM, channels), _empty(size, ROOM, width)
        yield (source, reads[start:stop]), (target, writes[start:stop]), room


@lru_cache(maxsize=32)
def _pixels(shape: tuple[int, int, int], outputs: Pair, padding: Pair) -> tuple[Array, Array]:
    """Each tile's 36 pixels of the input and 16 of the output, with -1 for those outside."""
    down, across = (np.arange(0, n, OUTPUTS) for n in outputs)

    def table(height: int, width: int, side: int, above: int, left: int) -> Array:
        rows = (down[:, None] + np.arange(side) - above)[:, None, :, None]
        columns = (across[:, None] + np.arange(side) - left)[:, None]
        inside = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
        images = np.arange(shape[0]).reshape(-1, 1, 1, 1, 1) * height
        return np.where(inside, (images + rows) * width + columns, -1).reshape(-1, side**2)

    return table(*shape[1:], SIDE, *padding), table(*outputs, OUTPUTS, 0, 0)


def _by_channel(matrix: Array, source: Array, target: Array, part: slice) -> None:
    """Transform these channels of planes `(count, C, D)`."""
    _, channels, width = source.shape
    rows = np.arange(channels)[part, None]
    a, b = ((own.reshape(-1), rows + np.arange(len(own)) * channels) for own in (source, target))
    winograd.transform(matrix, a, b, width)


def _empty(*shape: int) -> Array:
    """From torch's allocator, which the memory probe watches."""
    return torch.empty(shape, dtype=torch.float32).numpy()
