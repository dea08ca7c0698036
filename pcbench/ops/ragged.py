"""Batches of clouds that differ in size, stored end to end."""

from dataclasses import dataclass
from itertools import accumulate
from typing import Self

import torch
from torch import Tensor
from torch.nn import functional as F

from pcbench.ops.neighbours import knn
from pcbench.ops.transfer import moved
from pcbench.ops.voxels import Voxels, pool


@dataclass(frozen=True)
class Ragged:
    """Points `xyz (M, 3)`: first the `sizes[0]` of one cloud, then those of the next."""

    xyz: Tensor
    sizes: list[int]

    @classmethod
    def of(cls, xyz: Tensor) -> Self:
        """From a dense batch `(B, N, 3)`."""
        return cls(xyz.reshape(-1, 3), [xyz.shape[1]] * len(xyz))

    @property
    def clouds(self) -> tuple[Tensor, ...]:
        return self.xyz.split(self.sizes)

    def subsampled(self, size: float) -> Self:
        """The mean point of each occupied voxel."""
        sizes = moved(torch.tensor(self.sizes), self.xyz.device)
        clouds = torch.repeat_interleave(sizes, output_size=len(self.xyz))
        cells = [(part / size).floor().long() for part in self.clouds]
        voxels, rows = Voxels.occupied(clouds, torch.cat([c - c.amin(0) for c in cells]))
        counts = voxels.coordinates[:, 0].bincount(minlength=len(self.sizes)).tolist()
        return type(self)(pool(self.xyz, rows, len(voxels), "mean"), counts)

    def nearest(self, query: Self, k: int) -> tuple[Tensor, Tensor]:
        """Each query's k nearest in its own cloud: squared distances and rows, `(Q, k)`.

        A cloud of fewer than k points repeats its nearest, at an infinite distance.
        """
        distances, rows = [], []
        starts = accumulate(self.sizes, initial=0)
        clouds = zip(query.clouds, self.clouds, starts, strict=False)
        k = min(k, max(self.sizes))
        for asked, points, start in clouds:
            gaps, found = (result[0] for result in knn(asked[None], points[None], k))
            missing = k - found.shape[1]
            distances.append(F.pad(gaps, (0, missing), value=torch.inf))
            rows.append(torch.cat([found, found[:, :1].expand(-1, missing)], 1) + start)
        return torch.cat(distances), torch.cat(rows)
