"""What can be told from a point alone: any network that looks around should do better."""

from torch import Tensor, nn

from pcbench.nn import classifier
from pcbench.tasks.segmentation import Segmenter


class PerPoint(Segmenter):
    """An MLP on each point's place in the scene and its own features."""

    view = "points"

    def __init__(self, num_classes: int = 13, in_channels: int = 9) -> None:
        super().__init__()
        self.standardise = nn.BatchNorm1d(in_channels)
        self.layers = classifier([in_channels, 64, 128, 64, num_classes], [0, 0, 0])

    def forward(self, points: Tensor) -> Tensor:
        return self.layers(self.standardise(points.flatten(0, 1))).unflatten(0, points.shape[:2])
