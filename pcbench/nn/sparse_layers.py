"""A sparse convolution with its batch norm and ReLU, in either order; and rows of blocks."""

from torch import Tensor, nn

from pcbench.nn.dense import Layer
from pcbench.nn.norm import normalised
from pcbench.nn.sparse import SparseConv
from pcbench.ops.voxels import Rules, Triple

CUBE, HALVE = (3, 3, 3), (2, 2, 2)


class Blocks(nn.ModuleList):
    """Blocks in a row, each called as `block(x, sites)`."""

    def forward(self, x: Tensor, sites: object) -> Tensor:
        for block in self:
            x = block(x, sites)
        return x


class SparseLayer(Layer):
    """Sparse convolution, batch norm with SECOND's epsilon, and ReLU."""

    def __init__(self, channels: int, width: int, kernel: Triple = CUBE) -> None:
        super().__init__()
        self.linear, self.norm = SparseConv(channels, width, kernel), nn.BatchNorm1d(width, 1e-3)
        self.slope = 0

    def forward(self, x: Tensor, rules: Rules, residual: Tensor | None = None) -> Tensor:
        return self.activate(self.linear(x, rules), residual)


class Unit(nn.Module):
    """Batch norm, ReLU, convolution."""

    def __init__(self, channels: int, width: int, kernel: Triple = CUBE) -> None:
        super().__init__()
        self.norm, self.convolve = nn.BatchNorm1d(channels), SparseConv(channels, width, kernel)

    def forward(self, x: Tensor, rules: Rules) -> Tensor:
        return self.convolve(normalised(self.norm, x), rules)
