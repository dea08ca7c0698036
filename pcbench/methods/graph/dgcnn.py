"""DGCNN (Wang et al. 2019): EdgeConv on a neighbour graph rebuilt in each layer's feature space.

The classifier follows WangYueFt/dgcnn; the segmenter, antao97/dgcnn.pytorch.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from pcbench import ops
from pcbench.nn import Dense, EdgeConv, Join, classifier
from pcbench.nn.published import Published, State, counts, numbered
from pcbench.tasks.classification import Classifier
from pcbench.tasks.segmentation import Segmenter

SLOPE = 0.2


class DynamicGraph(nn.Module):
    """`(B, N, C)` to all layers' outputs joined, and their embedding `(B, N, 1024)`."""

    def __init__(self, channels: int, layers: Sequence[Sequence[int]], k: int) -> None:
        super().__init__()
        self.k = k
        outputs = [widths[-1] for widths in layers]
        self.layers = nn.ModuleList(
            EdgeConv(before, widths, SLOPE)
            for before, widths in zip([channels, *outputs], layers, strict=False)
        )
        self.embed = Dense(sum(outputs), 1024, bias=False, slope=SLOPE)

    def forward(self, x: Tensor, positions: Tensor) -> tuple[Tensor, Tensor]:
        """The first graph joins near `positions`; each later one, near features."""
        outputs = []
        for layer in self.layers:
            positions = x = layer(x, ops.knn(positions, positions, self.k)[1])
            outputs.append(x)
        joined = torch.cat(outputs, -1)
        return joined, self.embed(joined)


class DGCNN(Classifier):
    """The classifier."""

    def __init__(
        self, num_classes: int = 40, in_channels: int = 3, k: int = 20, dropout: float = 0.5
    ) -> None:
        super().__init__()
        self.graph = DynamicGraph(in_channels, [[64], [64], [128], [256]], k)
        widths = [2048, 512, 256, num_classes]
        self.head = classifier(widths, [dropout, dropout], first_bias=False, slope=SLOPE)

    def forward(self, points: Tensor) -> Tensor:
        _, embedded = self.graph(points, points[..., :3])
        return self.head(torch.cat([ops.max_pool(embedded), embedded.mean(1)], -1))

    @classmethod
    def published_args(cls, state: State) -> dict[str, int]:
        return counts(state, last="linear3", first="conv1.0", copies=2)

    def load_published(self, state: State) -> None:
        with Published(state, unused=r"bn[1-5]\..*") as weights:  # each is stored twice
            weights.dense(self.graph, numbered("conv{}.0", "conv{}.1", range(1, 6)))
            weights.dense(self.head, [(f"linear{i}", f"bn{i + 5}") for i in (1, 2, 3)])


class DGCNNSegmenter(Segmenter):
    """Each point's EdgeConv features, joined to the block's code, pass through a shared MLP."""

    def __init__(
        self, num_classes: int = 13, in_channels: int = 9, k: int = 20, dropout: float = 0.5
    ) -> None:
        super().__init__()
        self.graph = DynamicGraph(in_channels, [[64, 64], [64, 64], [64]], k)
        self.join = Join(1024, 192, 512, bias=False, slope=SLOPE)
        self.head = nn.Sequential(
            Dense(512, 256, bias=False, slope=SLOPE),
            nn.Dropout(dropout),
            Dense(256, num_classes, bias=False, norm=False, slope=1),
        )

    def forward(self, points: Tensor) -> Tensor:
        # With S3DIS's nine channels, the first graph is built on the position within the room.
        positions = points[..., 6:] if points.shape[-1] == 9 else points[..., :3]
        features, embedded = self.graph(points, positions)
        return self.head(self.join(ops.max_pool(embedded), features))

    @classmethod
    def published_args(cls, state: State) -> dict[str, int]:
        return counts(state, last="conv9", first="conv1.0", copies=2)

    def load_published(self, state: State) -> None:
        with Published(state, unused=r"bn\d\..*") as weights:  # each is stored twice
            weights.dense(self, [*numbered("conv{}.0", "conv{}.1", range(1, 9)), ("conv9", "")])
