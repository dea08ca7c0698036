"""A detector: well-spread points look at their neighbours, and vote for a box of each class."""

import torch
from torch import Tensor, nn

from pcbench import ops
from pcbench.types import Boxes


class Starter(nn.Module):
    def __init__(self, num_classes: int, in_channels: int, centres: int = 256, k: int = 32) -> None:
        super().__init__()
        self.classes, self.centres, self.k = num_classes, centres, k
        self.points = nn.Sequential(nn.Linear(in_channels + 1, 64), nn.ReLU(), nn.Linear(64, 128))
        self.head = nn.Sequential(nn.LayerNorm(128), nn.ReLU(), nn.Linear(128, 8 * num_classes))

    def forward(self, scans: list[Tensor]) -> list[Boxes[Tensor]]:
        """Scans `(N, C)`, none of them empty, to their boxes."""
        return [self.detect(scan) for scan in scans]

    def detect(self, scan: Tensor) -> Boxes[Tensor]:
        xyz = scan[None, :, :3]
        centres = ops.group(xyz, ops.farthest_points(xyz, min(self.centres, len(scan))))
        near = ops.group(scan[None], ops.ball_query(centres, xyz, 2.0, self.k))[0]
        local = torch.cat([near[..., :3] - centres[0, :, None], near[..., 2:]], -1)
        votes = self.head(ops.max_pool(self.points(local))).float().reshape(-1, 8)
        middle = centres[0].repeat_interleave(self.classes, 0) + votes[:, :3]
        geometry = torch.cat([middle, votes[:, 3:6].exp(), votes[:, 6:7]], 1)
        labels = torch.arange(len(votes), device=scan.device) % self.classes
        boxes = Boxes(geometry, labels, (votes[:, 7] - 4).sigmoid())
        return boxes if self.training else boxes.take(ops.nms(geometry, boxes.scores, 0.1, 100))
