"""2D convolution, batch norm and activation, on images `(B, C, H, W)`."""

import torch
from torch import Tensor, nn

from pcbench.nn.convolution import Convolution, convolve
from pcbench.nn.dense import Layer


class Conv(Layer):
    """A convolution that keeps the height, and divides the width by `stride`.

    With `widen` it is the transposed 1×4 convolution that doubles the width. With `ring` the
    width wraps around.
    """

    linear: Convolution

    def __init__(
        self,
        channels: int,
        width: int,
        kernel: int = 3,
        *,
        stride: int = 1,
        widen: bool = False,
        ring: bool = False,
        bias: bool = True,
        norm: bool = True,
        slope: float = 0,
    ) -> None:
        super().__init__()
        self.wrap, self.slope = kernel // 2 * ring, slope
        padding = kernel // 2, kernel // 2 - self.wrap
        self.linear = (
            nn.ConvTranspose2d(channels, width, (1, 4), (1, 2), (0, 1), bias=bias)
            if widen
            else nn.Conv2d(channels, width, kernel, (1, stride), padding, bias=bias)
        ).to(memory_format=torch.channels_last)
        self.norm = nn.BatchNorm2d(width) if norm else None

    def forward(self, x: Tensor) -> Tensor:
        if self.wrap:
            x = torch.cat([x[..., -self.wrap :], x, x[..., : self.wrap]], -1)
        return self.activate(convolve(self.linear, x))
