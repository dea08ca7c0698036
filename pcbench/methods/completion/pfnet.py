"""PF-Net (Huang et al. 2020): the missing region alone, coarse to fine, against a critic.

The layers follow zztianzz/PF-Net-Point-Fractal-Network.
"""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from pcbench import ops
from pcbench.methods.completion.blocks import Outputs
from pcbench.nn import Dense, classifier, mlp
from pcbench.nn.published import Published, State, numbered, shape_of
from pcbench.ops.regions import members
from pcbench.tasks.completion import Completer
from pcbench.tasks.method import Adversarial, Criterion

COARSE, MIDDLE = 64, 128
# The weights of the three clouds' Chamfer distances, and of the critic's verdict.
WEIGHTS, ADVERSARIAL = (10.0, 20.0, 100.0), 0.05
# A true point is missing if the view has none within this share of the shape's radius.
MISSING_FROM = 0.08


class CombinedMLP(nn.Module):
    """The maxima of a PointNet's last `pooled` layers, widest first."""

    def __init__(self, widths: Sequence[int], pooled: int) -> None:
        super().__init__()
        self.layers, self.pooled = mlp([3, *widths]), pooled

    def forward(self, x: Tensor) -> Tensor:
        *layers, last = self.layers
        assert isinstance(last, Dense)
        maxima = [ops.max_pool(x := layer(x)) for layer in layers]
        return torch.cat([last.pooled(x), *maxima[: -self.pooled : -1]], -1)


def _plain(channels: int, width: int, slope: float = 0) -> Dense:
    return Dense(channels, width, norm=False, slope=slope)


def _farthest(xyz: Tensor, count: int) -> Tensor:
    return ops.group(xyz, ops.farthest_points(xyz, count))


class PFNet(Adversarial, Completer):
    """The result is the view and `missing` new points; by default, enough to fill the output."""

    def __init__(
        self,
        num_points: int = 2048,
        output_points: int = 2560,
        radius: float = 1.0,
        missing: int | None = None,
    ) -> None:
        super().__init__()
        self.children_each = max(1, (missing or output_points - num_points) // MIDDLE)
        self.gap = MISSING_FROM * radius
        self.scales = nn.ModuleList(CombinedMLP((64, 64, 128, 256, 512, 1024), 4) for _ in range(3))
        self.fusion, self.codes = Dense(3, 1), mlp([1920, 1024, 512, 256], norm=False)
        self.coarse = _plain(256, COARSE * 3, 1)
        self.middle_seeds, self.middle = _plain(512, 128 * COARSE), _plain(128, 2 * 3, 1)
        self.fine_seeds = _plain(1024, 512 * MIDDLE)
        self.fine = mlp([512, 512, 256], norm=False).append(_plain(256, self.children_each * 3, 1))

    def stages(self, partial: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The missing region at three densities. As published, one sample starts at point 1."""
        batch, size, _ = partial.shape
        clouds = partial, _farthest(partial, size // 2), _farthest(partial.roll(-1, 1), size // 4)
        pooled = [scale(cloud) for scale, cloud in zip(self.scales, clouds, strict=True)]
        x = self.fusion(torch.stack(pooled, -1))[..., 0]
        wide, medium, narrow = [x := layer(x) for layer in self.codes]
        coarse = self.coarse(narrow).float().view(batch, COARSE, 3)
        offsets = self.middle(self.middle_seeds(medium).view(batch, -1, COARSE).mT)
        middle = (coarse[:, :, None] + offsets.unflatten(-1, (-1, 3))).flatten(1, 2)
        offsets = self.fine(self.fine_seeds(wide).view(batch, -1, MIDDLE).mT)
        return coarse, middle, (middle[:, :, None] + offsets.unflatten(-1, (-1, 3))).flatten(1, 2)

    def forward(self, partial: Tensor) -> Tensor:
        return torch.cat([partial, self.stages(partial)[2]], 1)

    @property
    def network(self) -> nn.Module:
        return Outputs(("coarse", "middle", "fine"), self.stages)

    def new_critic(self) -> nn.Module:
        verdict = classifier([448, 256, 128, 16, 1], [0, 0, 0])
        return nn.Sequential(CombinedMLP((64, 64, 128, 256), 3), verdict)

    def loss(self, inputs: Tensor, targets: Tensor, criterion: Criterion) -> Iterator[Tensor]:
        critic, clouds = self.critic, self.stages(inputs)
        gaps = ops.knn(targets, inputs, 1)[0][..., 0].sqrt()
        absent = gaps >= gaps.quantile(0.9, dim=1, keepdim=True).clamp(max=self.gap)
        real = ops.group(targets, members(absent, clouds[2].shape[1]))
        truths = _farthest(real, COARSE), _farthest(real, MIDDLE), real
        errors = [w * criterion(*pair) for w, *pair in zip(WEIGHTS, clouds, truths, strict=True)]
        fooled = F.softplus(-critic(clouds[2]).float()).mean()
        yield (1 - ADVERSARIAL) * torch.stack(errors).sum() + ADVERSARIAL * fooled
        yield (
            F.softplus(-critic(real).float()) + F.softplus(critic(clouds[2].detach()).float())
        ).mean()

    @classmethod
    def published_args(cls, state: State) -> dict[str, int]:
        return {"missing": shape_of(state, "conv1_3.weight")[0] // 3 * MIDDLE}

    def load_published(self, state: State) -> None:
        decoder = "fc1 fc2 fc3 fc3_1 fc2_1 conv2_1 fc1_1 conv1_1 conv1_2 conv1_3"
        scales = [f"latentfeature.Convlayers{i}.0" for i in (1, 2, 3)]
        names = [p for s in scales for p in numbered(f"{s}.conv{{}}", f"{s}.bn{{}}", range(1, 7))]
        names += [
            ("latentfeature.conv1", "latentfeature.bn1"),
            *numbered("{}", "", decoder.split()),
        ]
        with Published(state) as weights:
            weights.dense(self, names)
