"""3D point capsule networks (Zhao et al. 2019): a linear classifier on an autoencoder's capsules.

The capsules never learn from labels.
"""

import torch
from torch import Tensor, nn

from pcbench import ops
from pcbench.methods.completion.pointcapsnet import CAPSULES, WIDTH, CapsuleAutoencoder
from pcbench.ops.occupancy import in_unit_ball
from pcbench.tasks.classification import Classifier
from pcbench.tasks.method import Criterion, Method
from pcbench.tasks.segmentation import Segmenter

UNSUPERVISED = 0.5  # the autoencoder's share of the budget
VOTERS = 10  # the rebuilt points that label an input point


class CapsuleReader(Method):
    """First the autoencoder learns; then it is frozen, and the linear map of `scores` does."""

    def __init__(self, in_channels: int, num_points: int) -> None:
        super().__init__()
        self.autoencoder = CapsuleAutoencoder(max(num_points, CAPSULES), in_channels)

    def framed(self, points: Tensor) -> Tensor:
        """The cloud within the cube that the decoders reach."""
        return points

    def scores(self, capsules: Tensor, points: Tensor) -> Tensor:
        raise NotImplementedError

    def forward(self, points: Tensor) -> Tensor:
        points = self.framed(points)
        return self.scores(self.autoencoder.encode(points), points)

    def loss(self, inputs: Tensor, targets: Tensor, criterion: Criterion) -> Tensor:
        points, unsupervised = self.framed(inputs), self.spent < UNSUPERVISED
        self.autoencoder.train(self.training and unsupervised)
        if unsupervised:
            rebuilt = self.autoencoder(points).float()
            return ops.chamfer(rebuilt, points[..., :3], squared=True).mean()
        with torch.no_grad():
            capsules = self.autoencoder.encode(points)
        return criterion(self.scores(capsules, points), targets)


class CapsuleClassifier(CapsuleReader, Classifier):
    """One map of all the capsules."""

    def __init__(self, num_classes: int = 40, in_channels: int = 3, num_points: int = 1024) -> None:
        super().__init__(in_channels, num_points)
        self.standardise = nn.BatchNorm1d(CAPSULES * WIDTH, momentum=None, affine=False)
        self.head = nn.Linear(CAPSULES * WIDTH, num_classes)

    def scores(self, capsules: Tensor, points: Tensor) -> Tensor:
        return self.head(self.standardise(capsules.flatten(1)))


class CapsuleSegmenter(CapsuleReader, Segmenter):
    """One map labels each capsule, and so its patch. A point takes after the patches near it.

    The map also reads the cloud's mean of the channels after xyz: for a shape, its category.
    """

    slowed_parameters = "autoencoder.", 10

    def __init__(
        self, num_classes: int = 50, in_channels: int = 19, num_points: int = 2048
    ) -> None:
        super().__init__(in_channels, num_points)
        self.standardise = nn.BatchNorm1d(WIDTH, momentum=None)
        self.head = nn.Linear(WIDTH + in_channels - 3, num_classes)

    def framed(self, points: Tensor) -> Tensor:
        return torch.cat([in_unit_ball(points[..., :3]), points[..., 3:]], -1)

    def scores(self, capsules: Tensor, points: Tensor) -> Tensor:
        with torch.no_grad():
            rebuilt = self.autoencoder.decode(capsules).float()
        category = points[..., 3:].mean(1, keepdim=True).expand(-1, CAPSULES, -1)
        standard = self.standardise(capsules.flatten(0, 1)).view_as(capsules)
        voters = ops.knn(points[..., :3], rebuilt, VOTERS)[1] % CAPSULES
        return ops.group(self.head(torch.cat([standard, category], -1)), voters).mean(2)
