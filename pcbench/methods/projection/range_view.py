"""What the range-image networks share, as PRBonn/lidar-bonnetal arranges them."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from pcbench import ops
from pcbench.data.labels import IGNORED
from pcbench.nn import Conv
from pcbench.nn.published import Published, State, counts
from pcbench.ops.projection import RangeImage, range_image
from pcbench.ops.transfer import constant
from pcbench.tasks.method import Criterion
from pcbench.tasks.segmentation import Segmenter

# Of the range, x, y, z and intensity in SemanticKITTI's training scans.
MEANS, DEVIATIONS = (12.12, 10.88, 0.23, -1.04, 0.21), (12.32, 11.47, 6.91, 0.86, 0.16)
DROPOUT = 0.01
# The published checkpoint is three files; joined, their tensors have these prefixes.
FILES = {"segmentation_decoder.": "decoder.", "segmentation_head.": "head."}


class UNet(nn.Module):
    """Images `(B, H, W, C)` to scores `(B, H, W, classes)`.

    Each encoder stage halves the width and each decoder stage doubles it; skips are added.
    `beside`, if given, supplies the full-width skip in place of the stem.
    """

    def __init__(
        self,
        stem: nn.Module,
        encoder: Sequence[nn.Module],
        decoder: Sequence[nn.Module],
        head: Conv,
        beside: nn.Module | None = None,
    ) -> None:
        super().__init__()
        self.stem, self.beside = stem, beside
        self.encoder, self.decoder = nn.ModuleList(encoder), nn.ModuleList(decoder)
        self.dropout, self.head = nn.Dropout2d(DROPOUT), head

    def forward(self, image: Tensor) -> Tensor:
        image = image.permute(0, 3, 1, 2)
        x, skips = self.stem(image), [self.beside(image)] if self.beside else []
        for stage in self.encoder:
            skips.append(x)
            x = self.dropout(stage(x))
        for stage, skip in zip(self.decoder, reversed(skips), strict=True):
            x = stage(x) + skip
        return self.head(self.dropout(x)).permute(0, 2, 3, 1)


class RangeSegmenter(Segmenter):
    """Projects a scan, labels the pixels with `net`, and gives each point its pixel's scores.

    As published, the network's first class is "unlabelled"; it is never a target or a prediction.
    """

    view = "image"
    net: nn.Module
    first_layer: str

    def __init__(self, image: Sequence[int], fov: Sequence[float]) -> None:
        super().__init__()
        self.size, self.fov = image, fov

    @property
    def network(self) -> nn.Module:
        return self.net

    def forward(self, points: Tensor) -> Tensor:
        image, projection = self.prepare(points)
        return self.finish(self.net(image), projection)

    def prepare(self, points: Tensor) -> tuple[Tensor, RangeImage]:
        projection = range_image(points, self.size, self.fov)
        channels = projection.values.shape[-1]
        means = constant(points, [*MEANS, *[0] * channels][:channels])
        deviations = constant(points, [*DEVIATIONS, *[1] * channels][:channels])
        return (projection.values - means) / deviations * projection.filled[..., None], projection

    def finish(self, output: Tensor, context: RangeImage) -> Tensor:
        return ops.group(output[..., 1:].flatten(1, 2), context.pixels)

    def loss(self, inputs: Tensor, targets: Tensor, criterion: Criterion) -> Tensor:
        """Over the pixels: a point that another hides teaches nothing."""
        image, projection = self.prepare(inputs)
        shown = targets.gather(1, projection.shown)
        wanted = torch.where(projection.filled.flatten(1), shown, IGNORED)
        return criterion(self.net(image)[..., 1:].flatten(1, 2), wanted)

    def published_names(self) -> list[tuple[str, str]]:
        """The published prefixes of each layer's convolution and norm, in our order."""
        raise NotImplementedError

    @classmethod
    def published_args(cls, state: State) -> dict[str, Any]:
        found = counts(_joined(state), last="head.1", first=cls.first_layer, extra=1)
        return found | {"num_classes": found["num_classes"] - 1}

    def load_published(self, state: State) -> None:
        with Published(_joined(state)) as weights:
            weights.dense(self.net, [*self.published_names(), ("head.1", "")])


def _joined(state: State) -> State:
    for file, prefix in FILES.items():
        state = {name.replace(file, prefix, 1): tensor for name, tensor in state.items()}
    return state
