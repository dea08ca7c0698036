"""Sparse voxel grids, and the pairs of sites that a convolution joins, on any device."""

from dataclasses import dataclass, field
from itertools import product
from typing import Literal, NamedTuple, Self

import torch
from torch import Tensor

Triple = tuple[int, int, int]

# A site's key holds its cloud and its three coordinates, 16 bits each. Sorted keys can be searched.
_SHIFTS = (48, 32, 16, 0)
MAX_COORDINATE = 2**16 - 16


class Rules(NamedTuple):
    """Row `inputs[i]` feeds row `outputs[i]`. The first `counts[0]` pairs use the first weight."""

    inputs: Tensor
    outputs: Tensor
    counts: list[int]
    sizes: tuple[int, int]  # the numbers of input and of output sites

    def transposed(self) -> Self:
        """The same pairs, run backwards."""
        return type(self)(self.outputs, self.inputs, self.counts, self.sizes[::-1])


@dataclass(frozen=True)
class Voxels:
    """The occupied sites of a batch of grids, sorted by cloud, then x, y and z.

    `shape` bounds a grid, as a dense convolution's would be; without it the grid is open-ended.
    """

    keys: Tensor
    shape: Triple | None = None
    _rules: dict[Triple, Rules] = field(default_factory=dict)

    @classmethod
    def occupied(
        cls, clouds: Tensor, cells: Tensor, shape: Triple | None = None
    ) -> tuple[Self, Tensor]:
        """The sites of `cells (M, 3)` in `clouds (M,)`, and for each of the M its site's row."""
        if len(cells) and not 0 <= cells.min() <= cells.max() <= MAX_COORDINATE:
            raise ValueError(f"voxel coordinates must lie in 0..{MAX_COORDINATE}")
        keys, rows = (clouds << _SHIFTS[0] | _packed(cells)).unique(return_inverse=True)
        return cls(keys, shape), rows

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def coordinates(self) -> Tensor:
        """`(M, 4)`: the cloud, x, y and z."""
        return self.keys[:, None] >> self.keys.new_tensor(_SHIFTS) & 0xFFFF

    def submanifold(self, kernel: Triple) -> Rules:
        """The rules of an odd kernel whose outputs are these very sites. They are remembered."""
        if kernel not in self._rules:
            offsets = _offsets(kernel, self.keys) - self.keys.new_tensor(kernel) // 2
            # A step below zero borrows from the next field, leaving a coordinate no site has.
            wanted = self.keys + _packed(offsets)[:, None]
            found = torch.searchsorted(self.keys, wanted).clamp_(max=len(self) - 1)
            present = self.keys[found] == wanted
            counts, sizes = present.sum(1).tolist(), (len(self), len(self))
            self._rules[kernel] = Rules(found[present], present.nonzero()[:, 1], counts, sizes)
        return self._rules[kernel]

    def strided(self, kernel: Triple, stride: Triple, padding: int = 0) -> tuple[Self, Rules]:
        """The sites that a strided convolution reaches, and its rules."""
        coordinates, step = self.coordinates, self.keys.new_tensor(stride)
        corners = coordinates[:, 1:] + padding - _offsets(kernel, self.keys)[:, None]
        cells = corners // step
        valid = (corners >= 0) & (cells * step == corners)
        shape = None
        if self.shape:
            x, y, z = (
                (n + 2 * padding - k) // s + 1
                for n, k, s in zip(self.shape, kernel, stride, strict=True)
            )
            shape = x, y, z
            valid &= cells < self.keys.new_tensor(shape)
        present = valid.all(-1)
        inputs = present.nonzero()[:, 1]
        sites, outputs = self.occupied(coordinates[inputs, 0], cells[present], shape)
        return sites, Rules(inputs, outputs, present.sum(1).tolist(), (len(self), len(sites)))


def pool(values: Tensor, rows: Tensor, count: int, how: Literal["mean", "amax"]) -> Tensor:
    """Reduce `values (M, C)` into `count` rows; a row that none is sent to stays zero."""
    index = rows[:, None].expand_as(values)
    empty = values.new_zeros(count, values.shape[1])
    return empty.scatter_reduce(0, index, values, how, include_self=False)


def cloud_of_each(points: Tensor) -> Tensor:
    """For a dense batch `(B, N, ...)`, the cloud of each of its `B * N` points."""
    return torch.arange(len(points), device=points.device).repeat_interleave(points.shape[1])


def without_position(points: Tensor) -> Tensor:
    """`(B, N, C)` to `(B * N, C - 1)`: a constant, the height and the other channels.

    These are the features of networks whose convolutions should not know where they are.
    """
    return torch.cat([torch.ones_like(points[..., :1]), points[..., 2:]], -1).flatten(0, 1)


def _offsets(kernel: Triple, like: Tensor) -> Tensor:
    return like.new_tensor(list(product(*map(range, kernel))))


def _packed(cells: Tensor) -> Tensor:
    return (cells * cells.new_tensor([1 << shift for shift in _SHIFTS[1:]])).sum(-1)
