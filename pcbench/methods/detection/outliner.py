"""A small 2D detector, for methods that start from boxes in the image."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from pcbench.methods.detection.single_stage import mean_loss
from pcbench.nn.detection.anchor_free import FromPixels, PixelHead
from pcbench.nn.detection.candidates import suppressed
from pcbench.nn.detection.maps import MapConv, VGGPyramid
from pcbench.ops.transfer import constant
from pcbench.tasks.detector import Photo
from pcbench.types import Boxes

# Inside, an image is this wide and high whatever its pixels, and a rectangle is a flat box.
EXTENT, USUAL = (40.0, 12.0), (0.0, 2.0, 2.0, 1.0)
OVERLAP, MOST = 0.4, 32


class Outliner(nn.Module):
    """A rectangle from every pixel of a half-size feature map. Rectangles are as in `Photo`."""

    def __init__(self, classes: int) -> None:
        super().__init__()
        self.classes, self.head = classes, PixelHead(VGGPyramid.width, classes)
        self.backbone = nn.Sequential(MapConv(3, 16, stride=2), VGGPyramid(16))

    def forward(self, photos: Sequence[Photo]) -> list[Tensor]:
        results = []
        for frame in self._frames(photos):
            found = suppressed(frame.best(), OVERLAP, MOST)
            centre, half = found.centre[:, :2], found.size[:, :2] / 2
            corners = torch.cat([centre - half, centre + half], 1) / constant(half, EXTENT * 2)
            results.append(torch.column_stack([corners, found.labels, found.scores]))
        return results

    def loss(self, photos: Sequence[Photo]) -> Tensor:
        """Against the photos' own boxes."""
        truths = []
        for photo in photos:
            assert photo.boxes is not None
            low, high = (photo.boxes[:, :4] * constant(photo.boxes, EXTENT * 2)).chunk(2, 1)
            flat = F.pad((low + high) / 2, (0, 1)), F.pad(high - low, (0, 1), value=1)
            geometry = F.pad(torch.cat(flat, 1), (0, 1))
            truths.append(Boxes(geometry, photo.boxes[:, 4].long(), photo.boxes[:, 5]))
        return mean_loss(self._frames(photos), truths)

    def _frames(self, photos: Sequence[Photo]) -> list[FromPixels]:
        images = torch.stack([photo.image for photo in photos]) - 0.5
        x = self.backbone(images.contiguous(memory_format=torch.channels_last))
        axes = [
            (torch.arange(count, device=x.device) + 0.5) * extent / count
            for count, extent in zip(x.shape[:1:-1], EXTENT, strict=True)
        ]
        pixels = torch.stack(torch.meshgrid(*axes, indexing="xy"), -1)
        return self.head(x, pixels, constant(pixels, [USUAL] * self.classes))
