"""ResNet-18 (He et al. 2016) without its last layer, on channels-last images."""

from itertools import pairwise, product

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from pcbench.nn.convolution import convolve
from pcbench.nn.dense import Layer
from pcbench.nn.linear import linear
from pcbench.nn.published import Published, State

WIDTHS = (64, 128, 256, 512)
WIDTH = WIDTHS[-1]


class _Conv(Layer):
    """Convolution, batch norm and ReLU. With `ring` the width wraps around."""

    linear: nn.Conv2d

    def __init__(
        self, channels: int, width: int, kernel: int, stride: int, ring: bool, slope: float = 0
    ) -> None:
        super().__init__()
        self.wrap, self.slope = kernel // 2 * ring, slope
        padding = kernel // 2, kernel // 2 - self.wrap
        self.linear = nn.Conv2d(channels, width, kernel, stride, padding, bias=False)
        self.norm = nn.BatchNorm2d(width)

    def forward(self, x: Tensor, residual: Tensor | None = None) -> Tensor:
        layer = self.linear
        if self.wrap:
            x = torch.cat([x[..., -self.wrap :], x, x[..., : self.wrap]], -1)
        if x.shape[1] == 1:  # grey stands for three equal colours
            grey = layer.weight.sum(1, keepdim=True).to(memory_format=torch.channels_last)
            y = F.conv2d(x, grey, None, layer.stride, layer.padding)
        elif layer.padding == (1, 1) and max(x.shape[2:]) <= 2:
            y = _as_product(layer, x)
        else:
            y = convolve(layer, x)
        return self.activate(y, residual)


def _as_product(layer: nn.Conv2d, x: Tensor) -> Tensor:
    """A 3×3 convolution of up to 2×2 pixels, without the taps that would read only padding."""
    height, width = x.shape[2:]
    rows, columns = (range(0, n, layer.stride[0]) for n in (height, width))
    taps = layer.weight.permute(0, 2, 3, 1)
    matrix = torch.cat(
        [taps[:, 1 - i : 1 - i + height, 1 - j : 1 - j + width] for i, j in product(rows, columns)]
    )
    y = linear(x.permute(0, 2, 3, 1).flatten(1), matrix.flatten(1))
    return y.view(len(x), len(rows), len(columns), -1).permute(0, 3, 1, 2)


class _Block(nn.Module):
    """Two convolutions and a shortcut. One that widens also halves the image."""

    def __init__(self, channels: int, width: int, ring: bool) -> None:
        super().__init__()
        stride = width // channels
        self.first = _Conv(channels, width, 3, stride, ring)
        self.second = _Conv(width, width, 3, 1, ring)
        self.shortcut = _Conv(channels, width, 1, stride, ring, slope=1) if stride > 1 else None
        self.second.start_silent()

    def forward(self, x: Tensor) -> Tensor:
        return self.second(self.first(x), self.shortcut(x) if self.shortcut else x)


class ResNet18(nn.Module):
    """Grey or colour images `(B, 1 or 3, H, W)` to maps `(B, 512, H / 32, W / 32)`, rounded up.

    With `ring`, each convolution joins the image's left edge to its right.
    """

    def __init__(self, ring: bool = False) -> None:
        super().__init__()
        self.stem = _Conv(3, WIDTHS[0], 7, 2, ring)
        self.stages = nn.Sequential(
            *(
                nn.Sequential(_Block(channels, width, ring), _Block(width, width, ring))
                for channels, width in pairwise((WIDTHS[0], *WIDTHS))
            )
        )
        self.to(memory_format=torch.channels_last)

    def forward(self, images: Tensor) -> Tensor:
        x = self.stem(images.to(memory_format=torch.channels_last))
        return self.stages(F.max_pool2d(x, 3, 2, 1))

    def load_timm(self, state: State) -> None:
        """Load weights that are named as in timm and torchvision."""
        with Published(state, unused=r"fc\.(weight|bias)") as weights:
            weights.dense(self.stem, [("conv1", "bn1")])
            for (i, stage), j in product(enumerate(self.stages, 1), range(2)):
                names = [("conv1", "bn1"), ("conv2", "bn2")]
                names += [("downsample.0", "downsample.1")] * (i > 1 and j == 0)
                weights.dense(
                    stage.get_submodule(str(j)),
                    [(f"layer{i}.{j}.{conv}", f"layer{i}.{j}.{norm}") for conv, norm in names],
                )
