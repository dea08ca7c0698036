"""KCNet (Shen et al. 2018): kernel correlation and graph pooling in a PointNet.

`KC(kernel, x_i) = mean_n sum_m exp(-|kernel_m - (x_n - x_i)|² / 2s²)` over the neighbours n. The
layers follow the model KC32GM2t4 of merlresearch/KCNet, which has no norms.
"""

import torch
from torch import Tensor, nn

from pcbench import ops
from pcbench.kernels.correlation import correlations
from pcbench.nn import Dense, Join, Thinning, mlp
from pcbench.nn.gaussians import gaussians
from pcbench.nn.patches import without_self
from pcbench.nn.tuned import is_tuned, rows_of, team
from pcbench.ops.occupancy import in_unit_ball
from pcbench.tasks.classification import Classifier
from pcbench.tasks.segmentation import Segmenter

KERNELS, KERNEL_POINTS = 32, 16
# At 1,024 points: how far the kernels' points start from the origin along each axis, and s.
EXTENT, WIDTH = 0.2, 0.05


class KernelCorrelation(nn.Module):
    """`offsets (B, N, K, 3)` to `(B, N, 32)`, for neighbourhoods `scale` times the usual size."""

    def __init__(self, scale: float, size: int = KERNEL_POINTS) -> None:
        super().__init__()
        self.precision = 1 / (2 * (scale * WIDTH) ** 2)
        self.points = nn.Parameter(torch.empty(size, KERNELS, 3))
        nn.init.uniform_(self.points, -scale * EXTENT, scale * EXTENT)

    def forward(self, offsets: Tensor) -> Tensor:
        k = offsets.shape[2]
        if torch.is_grad_enabled() or not is_tuned(offsets):
            pairs = gaussians(offsets, self.points.flatten(0, 1), self.precision)
            return pairs.sum(2).unflatten(-1, (-1, KERNELS)).sum(2) / k
        groups, sets = rows_of(offsets).reshape(-1, k, 3), self.points.mT.contiguous()
        sums = correlations(groups, sets.numpy(force=True), self.precision, team())
        return torch.from_numpy(sums).view(*offsets.shape[:2], -1) / k

    def among(self, xyz: Tensor, k: int) -> tuple[Tensor, Tensor]:
        """The correlations of each point's k nearest others, and those `(B, N, k)`."""
        neighbours = without_self(ops.knn(xyz, xyz, k + 1)[1])
        return self(ops.group(xyz, neighbours) - xyz[:, :, None]), neighbours


def _keep_signal(network: nn.Module) -> None:
    """With no norm, torch's default weights let the signal fade."""
    for layer in network.modules():
        if isinstance(layer, nn.Linear):
            nn.init.kaiming_uniform_(layer.weight, nonlinearity="linear")
            nn.init.zeros_(layer.bias)


class CorrelationEncoder(nn.Module):
    """`(B, N, C)` to point features `(B, N, 192)` and a code `(B, 1024)`."""

    def __init__(self, in_channels: int, k: int, thinning: Thinning) -> None:
        super().__init__()
        self.k, self.correlate = thinning.members(k), KernelCorrelation(thinning.radius(1))
        self.early = mlp([in_channels + KERNELS, 64, 64], norm=False)
        self.late = mlp([64, 64, 128], norm=False)
        self.lift = Dense(64 + 128, 1024, norm=False, slope=1)

    def forward(self, points: Tensor) -> tuple[Tensor, Tensor]:
        described, neighbours = self.correlate.among(points[..., :3], self.k)
        x = self.early(torch.cat([points, described], -1))
        features = torch.cat([ops.max_pool(ops.group(x, neighbours)), self.late(x)], -1)
        return features, self.lift.pooled(features)


class KCNet(Classifier):
    """The classifier."""

    def __init__(
        self,
        num_classes: int = 40,
        in_channels: int = 3,
        num_points: int = 1024,
        k: int = 16,
        dropout: float = 0.3,
    ) -> None:
        super().__init__()
        self.encoder = CorrelationEncoder(in_channels, k, Thinning(num_points / 1024))
        self.head = nn.Sequential(
            Dense(1024, 512, norm=False),
            nn.Dropout(dropout),
            Dense(512, 256, norm=False),
            nn.Dropout(dropout),
            Dense(256, num_classes, norm=False, slope=1),
        )
        _keep_signal(self)

    def forward(self, points: Tensor) -> Tensor:
        return self.head(self.encoder(points)[1])


class KCNetSegmenter(Segmenter):
    """The network for parts: the head reads every layer's output, and the cloud's code."""

    def __init__(
        self,
        num_classes: int = 50,
        in_channels: int = 19,
        num_points: int = 2048,
        k: int = 18,
        dropout: float = 0.3,
    ) -> None:
        super().__init__()
        thinning = Thinning(num_points / 2048)
        self.k, self.correlate = thinning.members(k), KernelCorrelation(thinning.radius(1), k)
        widths = [in_channels + KERNELS, 64, 64, 128, 128]
        self.layers = mlp(widths, norm=False)
        self.mix = Dense(64 + 128, 512, norm=False)
        self.lift = Dense(512, 1024, norm=False, slope=1)
        self.head = nn.Sequential(
            nn.Dropout(dropout),
            Dense(512, 256, norm=False),
            nn.Dropout(dropout),
            Dense(256, num_classes, norm=False, slope=1),
        )
        _keep_signal(self)
        self.join = Join(1024, sum(widths) + 512, 512, norm=False)

    def forward(self, points: Tensor) -> Tensor:
        xyz = in_unit_ball(points[..., :3])
        described, neighbours = self.correlate.among(xyz, self.k)
        outputs = [torch.cat([xyz, points[..., 3:], described], -1)]
        for layer in self.layers:
            outputs.append(layer(outputs[-1]))
        pooled = ops.max_pool(ops.group(outputs[2], neighbours))
        mixed = self.mix(torch.cat([pooled, outputs[4]], -1))
        return self.head(self.join(self.lift.pooled(mixed), torch.cat([*outputs, mixed], -1)))
