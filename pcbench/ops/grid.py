"""A detector's fixed grid over the scene: points to voxels, and voxels to a bird's-eye map."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

import torch
from torch import Tensor

from pcbench.ops.ragged import Ragged
from pcbench.ops.transfer import constant, moved
from pcbench.ops.voxels import Triple, Voxels, pool

# Backbones halve a map up to four times.
MULTIPLE = 16
MAX_CELLS_ACROSS = 8192


class Voxelised(NamedTuple):
    """The `points (M, C)` of a batch of `scans`, and for each the row of its site."""

    points: Tensor
    rows: Tensor
    sites: Voxels
    scans: int

    def pooled(self, values: Tensor, how: Literal["mean", "amax"]) -> Tensor:
        """Reduce `values (M, C)` over each voxel."""
        return pool(values, self.rows, len(self.sites), how)

    def from_mean(self) -> Tensor:
        """Each point's offset `(M, 3)` from the mean of its voxel."""
        return self.points[:, :3] - self.pooled(self.points[:, :3], "mean")[self.rows]


@dataclass(frozen=True)
class Grid:
    """`shape` cells of the size `cell`, from the corner `low`; each along x, y and z."""

    low: tuple[float, ...]
    cell: tuple[float, ...]
    shape: Triple

    @classmethod
    def over(cls, region: Sequence[float], width: float, layers: int) -> Self:
        """As many blocks of 16 cells of this width as fit: from the near edge, and centred in y."""
        x0, y0, z0, x1, y1, z1 = region
        nx, ny = (int(span / width / MULTIPLE + 1e-6) * MULTIPLE for span in (x1 - x0, y1 - y0))
        if min(nx, ny) < MULTIPLE or max(nx, ny) > MAX_CELLS_ACROSS:
            raise ValueError(
                f"the region must span {MULTIPLE} to {MAX_CELLS_ACROSS} cells of {width:g} m; "
                "change protocol.region or protocol.coarsening"
            )
        low = x0, (y0 + y1 - ny * width) / 2, z0
        return cls(low, (width, width, (z1 - z0) / layers), (nx, ny, layers))

    @property
    def region(self) -> list[float]:
        high = (a + n * size for a, n, size in zip(self.low, self.shape, self.cell, strict=True))
        return [*self.low, *high]

    def voxelise(self, scans: Sequence[Tensor], most: int | None = None) -> Voxelised:
        """Sort scans that lie in the region into voxels, each of which keeps its first `most`."""
        points = torch.cat(list(scans))
        sizes = moved(torch.tensor(list(map(len, scans))), points.device)
        owners = torch.repeat_interleave(sizes, output_size=len(points))
        cells = ((points[:, :3] - constant(points, self.low)) / constant(points, self.cell)).long()
        cells = cells.clamp(min=0).minimum(constant(cells, self.shape) - 1)
        sites, rows = Voxels.occupied(owners, cells, self.shape)
        if most:
            rows, order = rows.sort(stable=True)
            kept = torch.ones_like(rows, dtype=torch.bool)
            kept[most:] = rows[most:] != rows[:-most]
            points, rows = points[order[kept]], rows[kept]
        return Voxelised(points, rows, sites, len(scans))

    def centres(self, sites: Voxels, scans: int, stride: int = 1) -> Ragged:
        """Where sites lie. After padded convolutions of this total `stride`, at their kernels'."""
        coordinates = sites.coordinates
        cells = coordinates[:, 1:] * stride + 0.5
        xyz = cells * constant(cells, self.cell) + constant(cells, self.low)
        return Ragged(xyz, coordinates[:, 0].bincount(minlength=scans).tolist())

    def pixels(self, stride: int, device: torch.device, end_to_end: bool = False) -> Tensor:
        """The x and y `(H, W, 2)` of a map's pixels, whose outermost lie on its edge if asked."""
        inset, region = 0 if end_to_end else stride * self.cell[0] / 2, self.region
        x, y = (
            torch.linspace(region[i] + inset, region[i + 3] - inset, n // stride, device=device)
            for i, n in enumerate(self.shape[:2])
        )
        return torch.stack(torch.meshgrid(x, y, indexing="xy"), -1)

    def relative(self, xy: Tensor) -> Tensor:
        """Positions `(..., 2)` as shares of the region's extent."""
        low, high = constant(xy, self.region).view(2, 3)[:, :2]
        return (xy - low) / (high - low)


def dense(features: Tensor, sites: Voxels, scans: int) -> Tensor:
    """`(sites, C)` to `(scans, Y, X, Z, C)`, zero elsewhere."""
    assert sites.shape
    (nx, ny, nz), (scan, x, y, z) = sites.shape, sites.coordinates.T
    volume = features.new_zeros(scans * ny * nx * nz, features.shape[1])
    volume.index_copy_(0, ((scan * ny + y) * nx + x) * nz + z, features)
    return volume.view(scans, ny, nx, nz, -1)


def birds_eye(volume: Tensor) -> Tensor:
    """Stack the layers of `(B, Y, X, Z, C)` into a map `(B, Z * C, Y, X)`, stored channel-last."""
    return volume.flatten(3).permute(0, 3, 1, 2)
