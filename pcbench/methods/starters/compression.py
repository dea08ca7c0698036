"""A codec: points are rounded to a coarser grid and sorted, and zlib packs their differences."""

import zlib

import numpy as np
from torch import nn

from pcbench.types import Cloud


class Starter(nn.Module):
    """It is built once for each of `rates`, as its `rate`: here the scale of the grid."""

    rates = (0.125, 0.25, 0.5, 0.75, 1.0)

    def __init__(self, rate: float = 1.0) -> None:
        super().__init__()
        self.rate = rate

    def encode(self, cloud: Cloud) -> bytes:
        """`cloud.xyz (N, 3)` holds whole numbers."""
        cells = np.unique(np.round(cloud.xyz * self.rate), axis=0).astype("<i4")
        return zlib.compress(np.diff(cells, axis=0, prepend=0).T.astype("<i4").tobytes())

    def decode(self, stream: bytes) -> Cloud:
        """Another instance decodes, which has seen nothing but the bytes."""
        steps = np.frombuffer(zlib.decompress(stream), "<i4").reshape(3, -1).T
        return Cloud(steps.cumsum(0) / self.rate)
