"""SqueezeSeg and SqueezeSegV2 (Wu et al. 2018, 2019): fire modules on the range image.

The first ends in a recurrent CRF. The second has batch norm and context aggregation instead.
"""

from collections.abc import Sequence
from functools import partial, reduce

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from pcbench.errors import UsageError
from pcbench.methods.projection.range_view import DEVIATIONS, RangeSegmenter, UNet
from pcbench.nn import Conv
from pcbench.nn.published import State, numbered
from pcbench.ops.transfer import constant

# Each fire module's input, squeezed and output widths.
ENCODER = (
    ((64, 16, 128), (128, 16, 128)),
    ((128, 32, 256), (256, 32, 256)),
    ((256, 48, 384), (384, 48, 384), (384, 64, 512), (512, 64, 512)),
)
DECODER = ((512, 64, 256), (256, 32, 128), (128, 16, 64), (64, 16, 64))


class Fire(nn.Module):
    """Squeeze, optionally double the image's width, then expand by 1×1 and 3×3 side by side."""

    def __init__(
        self, channels: int, squeezed: int, width: int, norm: bool, widen: bool = False
    ) -> None:
        super().__init__()
        self.squeeze = nn.Sequential(Conv(channels, squeezed, 1, norm=norm))
        if widen:
            self.squeeze.append(Conv(squeezed, squeezed, widen=True, norm=False))
        self.expand = nn.ModuleList(Conv(squeezed, width // 2, size, norm=norm) for size in (1, 3))

    def forward(self, x: Tensor) -> Tensor:
        x = self.squeeze(x)
        return torch.cat([layer(x) for layer in self.expand], 1)


class ContextAggregation(nn.Module):
    """A gate computed from a wide maximum, which missing returns hardly disturb."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.gate = nn.Sequential(Conv(width, width // 16, 1), Conv(width // 16, width, 1, slope=1))

    def forward(self, x: Tensor) -> Tensor:
        widest = F.max_pool2d(F.max_pool2d(x, (1, 7), 1, (0, 3)), (7, 1), 1, (3, 0))
        return x * self.gate(widest).sigmoid()


def _unet(channels: int, classes: int, second: bool) -> UNet:
    def context(width: int) -> list[nn.Module]:
        return [ContextAggregation(width)] if second else []

    fire = partial(Fire, norm=second)
    stem = nn.Sequential(Conv(channels, 64, stride=2, norm=second), *context(64))
    encoder = [nn.Sequential(nn.MaxPool2d(3, (1, 2), 1)) for _ in ENCODER]
    for stage, modules in zip(encoder, ENCODER, strict=True):
        for widths in modules:
            stage.extend([fire(*widths), *(context(widths[2]) if stage is encoder[0] else [])])
    decoder = [fire(*widths, widen=True) for widths in DECODER]
    head = Conv(64, classes, norm=False, slope=1)
    return UNet(stem, encoder, decoder, head, beside=Conv(channels, 64, 1, norm=second, slope=1))


class RecurrentCRF(nn.Module):
    """Three mean-field steps after `unary`: pixels that are near in space pull to one label."""

    WINDOW, SIGMA_M, STEPS = (3, 5), 0.7, 3

    def __init__(self, unary: nn.Module, classes: int) -> None:
        super().__init__()
        self.unary = unary
        self.compatibility = nn.Parameter(0.1 * (1 - torch.eye(classes)))

    def forward(self, image: Tensor) -> Tensor:
        xyz = image[..., 1:4] * constant(image, DEVIATIONS[1:4])
        filled = image.any(-1, keepdim=True).to(image.dtype)
        weights = [
            (-(near - xyz).square().sum(-1, keepdim=True) / (2 * self.SIGMA_M**2)).exp() * there
            for near, there in zip(self._around(xyz), self._around(filled), strict=True)
        ]
        logits = unary = self.unary(image)
        for _ in range(self.STEPS):
            pairs = zip(weights, self._around(logits.softmax(-1)), strict=True)
            message = reduce(torch.add, (weight * belief for weight, belief in pairs))
            logits = unary - message @ self.compatibility
        return logits

    def _around(self, x: Tensor) -> list[Tensor]:
        """The image `(B, H, W, C)` as seen from each other place in the window."""
        (height, width), (down, across) = x.shape[1:3], (n // 2 for n in self.WINDOW)
        padded = F.pad(x, (0, 0, across, across, down, down))
        places = [(i, j) for i in range(self.WINDOW[0]) for j in range(self.WINDOW[1])]
        return [
            padded[:, i : i + height, j : j + width] for i, j in places if (i, j) != (down, across)
        ]


class SqueezeSeg(RangeSegmenter):
    """The first version."""

    def __init__(
        self,
        num_classes: int = 19,
        in_channels: int = 4,
        image: Sequence[int] = (64, 2048),
        fov: Sequence[float] = (3, -25),
        crf: bool = True,
    ) -> None:
        super().__init__(image, fov)
        unet = _unet(in_channels + 1, num_classes + 1, second=False)
        for layer in unet.modules():
            if isinstance(layer, Conv):  # with no norm, torch's default would let the signal fade
                nn.init.kaiming_uniform_(layer.get_parameter("linear.weight"), layer.slope)
                nn.init.zeros_(layer.get_parameter("linear.bias"))
        self.net = RecurrentCRF(unet, num_classes + 1) if crf else unet

    @classmethod
    def published_args(cls, state: State) -> dict[str, int]:
        raise UsageError("no published checkpoint of SqueezeSeg can be read")


class SqueezeSegV2(RangeSegmenter):
    """The second version."""

    first_layer = "backbone.conv1a.0"

    def __init__(
        self,
        num_classes: int = 19,
        in_channels: int = 4,
        image: Sequence[int] = (64, 2048),
        fov: Sequence[float] = (3, -25),
    ) -> None:
        super().__init__(image, fov)
        self.net = _unet(in_channels + 1, num_classes + 1, second=True)

    def published_names(self) -> list[tuple[str, str]]:
        def parts(at: str, *names: str) -> list[tuple[str, str]]:
            return numbered(f"{at}.{{}}", f"{at}.{{}}_bn", names)

        gate, fire = ["squeeze", "unsqueeze"], ["squeeze", "expand1x1", "expand3x3"]
        names = [(self.first_layer, "backbone.conv1a.1"), *parts("backbone.conv1a.3", *gate)]
        names += [("backbone.conv1b.0", "backbone.conv1b.1")]
        for stage, kinds in {"23": [fire, gate] * 2, "45": [fire] * 2, "6789": [fire] * 4}.items():
            for i, kind in enumerate(kinds, 1):
                names += parts(f"backbone.fire{stage}.{i}", *kind)
        for number in range(10, 14):
            names += parts(f"decoder.firedec{number}", fire[0], "upconv", *fire[1:])
        return names
