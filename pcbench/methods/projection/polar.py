"""What the polar-grid networks share: a small PointNet that pools each cell's points."""

from torch import Tensor, nn

from pcbench.nn import Dense, mlp
from pcbench.ops.voxels import pool


class CellEncoder(nn.Module):
    """Point features `(M, channels)` to those of their cells, `(count, width)`."""

    def __init__(self, channels: int, pooled: int, width: int) -> None:
        super().__init__()
        self.points = nn.Sequential(
            nn.BatchNorm1d(channels),
            mlp([channels, 64, 128, 256]),
            Dense(256, pooled, norm=False, slope=1),
        )
        self.compress = Dense(pooled, width, norm=False)

    def forward(self, features: Tensor, rows: Tensor, count: int) -> Tensor:
        return self.compress(pool(self.points(features), rows, count, "amax"))
