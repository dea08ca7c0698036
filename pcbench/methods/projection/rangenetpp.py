"""RangeNet++ (Milioto et al. 2019): Darknet-53 on the range image, then a vote among neighbours."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from pcbench import ops
from pcbench.methods.projection.range_view import RangeSegmenter, UNet
from pcbench.nn import Conv
from pcbench.nn.published import numbered
from pcbench.ops.projection import RangeImage

WIDTHS, BLOCKS, SLOPE = (32, 64, 128, 256, 512, 1024), (1, 2, 8, 8, 4), 0.1
# The clean-up: its window, the neighbours that vote, and the farthest that may, in metres.
WINDOW, VOTERS, CUTOFF = 5, 5, 1.0


class Residual(nn.Module):
    """`x + conv3x3(conv1x1(x))`."""

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.first = Conv(width, hidden, 1, bias=False, slope=SLOPE)
        self.second = Conv(hidden, width, 3, bias=False, slope=SLOPE)
        self.second.start_silent()

    def forward(self, x: Tensor) -> Tensor:
        return x + self.second(self.first(x))


class RangeNet(RangeSegmenter):
    """Without `clean_up`, each point simply takes its pixel's scores."""

    first_layer = "backbone.conv1"

    def __init__(
        self,
        num_classes: int = 19,
        in_channels: int = 4,
        image: Sequence[int] = (64, 2048),
        fov: Sequence[float] = (3, -25),
        clean_up: bool = True,
    ) -> None:
        super().__init__(image, fov)
        self.clean_up, steps = clean_up, list(pairwise(WIDTHS))
        encoder = [
            nn.Sequential(
                Conv(a, b, stride=2, bias=False, slope=SLOPE), *(Residual(b, a) for _ in range(n))
            )
            for (a, b), n in zip(steps, BLOCKS, strict=True)
        ]
        decoder = [
            nn.Sequential(Conv(b, a, widen=True, slope=SLOPE), Residual(a, b))
            for a, b in steps[::-1]
        ]
        stem = Conv(in_channels + 1, WIDTHS[0], bias=False, slope=SLOPE)
        self.net = UNet(
            stem, encoder, decoder, Conv(WIDTHS[0], num_classes + 1, norm=False, slope=1)
        )

    def finish(self, output: Tensor, context: RangeImage) -> Tensor:
        scores = output[..., 1:]
        if not self.clean_up:
            return super().finish(output, context)
        # Times zero, the scores add nothing to the votes, but carry a NaN to where it is noticed.
        return neighbour_votes(scores.argmax(-1), context, scores.shape[-1]) + 0 * scores.mean()

    def published_names(self) -> list[tuple[str, str]]:
        def residual(at: str) -> list[tuple[str, str]]:
            return numbered(f"{at}.conv{{}}", f"{at}.bn{{}}", (1, 2))

        names = [(self.first_layer, "backbone.bn1")]
        for stage, count in enumerate(BLOCKS, 1):
            at = f"backbone.enc{stage}"
            names += [(f"{at}.conv", f"{at}.bn")]
            names += [pair for i in range(count) for pair in residual(f"{at}.residual_{i}")]
        for at in (f"decoder.dec{stage}" for stage in range(len(BLOCKS), 0, -1)):
            names += [(f"{at}.upconv", f"{at}.bn"), *residual(f"{at}.residual")]
        return names


def neighbour_votes(labels: Tensor, projection: RangeImage, classes: int) -> Tensor:
    """Each point's votes `(B, N, classes)` from the pixels around it that are nearest in range.

    This is the paper's algorithm 1. It mends the points that hide behind another's pixel.
    """
    ranges = projection.values[..., 0].masked_fill(~projection.filled, torch.inf)

    def windows(image: Tensor, outside: float) -> Tensor:
        padded = F.pad(image, [WINDOW // 2] * 4, value=outside)
        around = padded.unfold(1, WINDOW, 1).unfold(2, WINDOW, 1).flatten(3).flatten(1, 2)
        return ops.group(around, projection.pixels)

    steps = torch.arange(WINDOW, device=labels.device) - WINDOW // 2
    bell = (-(steps[:, None] ** 2 + steps**2) / 2).flatten().softmax(0)
    gaps = (windows(ranges, torch.inf) - projection.ranges[..., None]).abs() * (1 - bell)
    gaps[..., WINDOW**2 // 2] = 0  # the point itself stands in for its pixel
    gaps, nearest = gaps.topk(VOTERS, largest=False)
    votes = gaps.new_zeros(*gaps.shape[:2], classes)
    return votes.scatter_add_(2, windows(labels, 0).gather(2, nearest), (gaps <= CUTOFF).float())
