"""FG-Net (Liu et al. 2020): correlated features and kernel points, pooled by attention.

The layers follow the paper's figures in KangchengLiu/Feature-Geometric-Net-FG-Net.
"""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from pcbench import ops
from pcbench.nn import Dense, FeaturePropagation, Thinning, patches_of
from pcbench.nn.drawing import sparse_first, with_gumbel_noise
from pcbench.nn.kernel_points import KERNEL, REACH, SLOPE, Neighbourhood, Shifts
from pcbench.nn.levels import Level
from pcbench.tasks.classification import Classifier
from pcbench.tasks.method import Criterion, Method
from pcbench.tasks.segmentation import Segmenter

STEM, WIDTHS, NARROWING = 8, (32, 64, 128, 256, 256), 8
DECODER = (256, 128, 64, 32, 8)
NEAREST, RADIUS, LEARNED = 16, 0.15, 64
# A point whose neighbours are farther than usual by so many standard deviations is an outlier.
OUTLYING = 3


class Gaussian(Neighbourhood):
    """Kernel points reach every neighbour, through a Gaussian."""

    def influence(self, squared_distances: Tensor) -> Tensor:
        return (-squared_distances.clamp(max=30)).exp()  # smaller values are slow to multiply


def without_outliers(points: Tensor, k: int) -> Tensor:
    """Each outlier becomes a copy of the nearest point that is none."""
    xyz = points[..., :3]
    gaps = ops.knn(xyz, xyz, k)[0].sqrt().mean(-1, keepdim=True)
    spread, usual = torch.std_mean(gaps, 1, correction=0, keepdim=True)
    kept = xyz.masked_fill(gaps > usual + OUTLYING * spread, 1e9)
    return ops.group(points, ops.knn(xyz, kept, 1)[1][..., 0])


class FGConv(nn.Module):
    """Each neighbour `p = [offset, f]` gives `[p, z p, kernel(offset) p]`, where z is an attention
    over its cosine similarity to the centre. Their sum is gated by a softmax of a weighted sum.

    Both sums are linear in the neighbours, so they are taken before the kernel's weights.
    """

    def __init__(self, channels: int, k: int) -> None:
        super().__init__()
        size = 3 + channels
        self.correlate = nn.Parameter(torch.eye(k))
        self.shifts = Shifts(size)
        self.weights = Dense(len(KERNEL) * size, 2 * size, bias=False, norm=False, slope=1)
        self.attend = nn.Parameter(torch.full([k], 1 / k))
        self.mix = Dense(4 * size, channels, bias=False, slope=SLOPE)

    def forward(self, features: Tensor, around: Neighbourhood, penalties: list[Tensor]) -> Tensor:
        """`(Q, C)` to `(Q, C)`. Each point must be its own first neighbour."""
        members, k = torch.cat([around.offsets, around.gather(features)], -1), around.rows.shape[1]
        lengths = (members.square().sum(-1) + 1e-12).sqrt()
        cosines = (members[:, :1] @ members.mT)[:, 0] / (lengths * lengths[:, :1])
        attention = F.linear(cosines, self.correlate[:k, :k]).softmax(-1)[:, None]
        influence = self.shifts.influence((around.rigid @ members).flatten(1), around, penalties)
        basis = torch.cat([torch.ones_like(attention), attention, influence], 1)
        total, scores = (self._joined(b @ members) for b in (basis, basis * self.attend[:k]))
        return self.mix(total + total * scores.softmax(-1))

    def _joined(self, sums: Tensor) -> Tensor:
        mined, modelled = sums.split([2, len(KERNEL)], 1)
        return torch.cat([mined.flatten(1), self.weights(modelled.flatten(1))], -1)


class ResidualBlock(nn.Module):
    """An FG-Conv at an eighth of the width, beside a shortcut."""

    def __init__(self, channels: int, width: int, k: int) -> None:
        super().__init__()
        self.narrow = Dense(channels, width // NARROWING, bias=False, slope=SLOPE)
        self.convolve = FGConv(width // NARROWING, k)
        self.widen = Dense(width // NARROWING, width, bias=False, slope=SLOPE)
        self.shortcut = Dense(channels, width, bias=False, slope=1) if channels != width else None

    def forward(self, x: Tensor, around: Neighbourhood, penalties: list[Tensor]) -> Tensor:
        y = self.convolve(self.narrow(x), around, penalties)
        return self.widen(y, residual=self.shortcut(x) if self.shortcut else x)


class FGLevels(nn.Module):
    """`points (B, N, C)` to each level's points and features. Each has half the points before it.

    They are drawn by inverse density, but for the last level's, of which `learned` are chosen.
    """

    ratio = 2

    def __init__(self, channels: int, radius: float, learned: int) -> None:
        super().__init__()
        self.radius, self.learned = radius, learned
        self.stem = Dense(channels, STEM, bias=False, slope=SLOPE)
        self.levels = nn.ModuleList(
            nn.ModuleList(ResidualBlock(c, width, NEAREST) for c in dict.fromkeys([before, width]))
            for before, width in zip((STEM, *WIDTHS), WIDTHS, strict=False)
        )
        self.choose = Dense(WIDTHS[-2], learned, bias=False, norm=False, slope=1)

    def kept(self, size: int, last: bool) -> int:
        """How many points follow a level of `size`."""
        return self.learned if last else max(1, size // self.ratio)

    def forward(self, points: Tensor, penalties: list[Tensor]) -> list[Level]:
        points = without_outliers(points, NEAREST)
        xyz, x, levels = points[..., :3], self.stem(points), []
        for depth, blocks in enumerate(self.levels):
            patches, (batch, size, _) = patches_of(xyz, NEAREST), xyz.shape
            starts = torch.arange(batch, device=xyz.device)[:, None, None] * size
            unit = self.radius * self.ratio ** (depth / 2) / REACH[False][0]
            rows, offsets = (t.flatten(0, 1) for t in (patches.members + starts, patches.offsets))
            around, x = Gaussian(rows, offsets / unit, rows >= 0), x.flatten(0, 1)
            for block in blocks.children():
                x = block(x, around, penalties)
            x = x.unflatten(0, (batch, size))
            levels.append((xyz, x))
            if depth < len(WIDTHS) - 2:
                distances = patches.offsets.norm(dim=-1)
                rows = sparse_first(distances, self.kept(size, last=False), self.training)
                xyz, x = ops.group(xyz, rows), ops.group(x, rows)
            elif depth == len(WIDTHS) - 2:
                xyz, x = self._chosen(xyz, x, self.kept(size, last=True))
        return levels

    def _chosen(self, xyz: Tensor, x: Tensor, count: int) -> Level:
        """Gumbel-softmax sampling: a hard choice, with the gradient of the soft one."""
        scores = with_gumbel_noise(self.choose(x)[..., :count].mT, self.training)
        rows = scores.argmax(-1)
        chosen = ops.group(x, rows)
        if self.training:
            soft = scores.softmax(-1)
            chosen = chosen + (soft - soft.detach()) @ x.detach()
        return ops.group(xyz, rows), chosen


class SceneLevels(FGLevels):
    """Each level has a fifth of the points before it, or enough for one neighbourhood."""

    ratio = 5

    def kept(self, size: int, last: bool) -> int:
        count = max(1, size // self.ratio, min(size // 2, NEAREST))
        return min(count, self.learned) if last else count


class Trunk(Method):
    """The encoder, one global attention with scalar queries and keys, a maximum and one layer."""

    slowed_parameters = ".shifts.", 10

    def __init__(self, encoder: FGLevels, num_classes: int) -> None:
        super().__init__()
        self.encoder = encoder
        self.match = Dense(WIDTHS[-1], 2, norm=False, slope=1)
        self.head = Dense(WIDTHS[-1], num_classes, norm=False, slope=1)

    def attended(self, x: Tensor) -> Tensor:
        queries, keys = self.match(x).split(1, -1)
        return x + (queries * keys.mT).softmax(-1) @ x


def _mean(losses: list[Tensor]) -> Tensor | float:
    return sum(losses) / max(1, len(losses))


class FGNet(Trunk, Classifier):
    """The trunk alone."""

    def __init__(self, num_classes: int = 40, in_channels: int = 3, num_points: int = 1024) -> None:
        thinning = Thinning(num_points / 1024)
        # The attentions have weights for each neighbour, so their count stays and the kernel grows.
        radius = RADIUS / thinning.share**0.5
        super().__init__(FGLevels(in_channels, radius, thinning.centres(LEARNED)), num_classes)

    def forward(self, points: Tensor) -> Tensor:
        return self._scores(points, [])

    def loss(self, inputs: Tensor, targets: Tensor, criterion: Criterion) -> Tensor:
        penalties: list[Tensor] = []
        return criterion(self._scores(inputs, penalties), targets) + _mean(penalties)

    def _scores(self, points: Tensor, penalties: list[Tensor]) -> Tensor:
        _, x = self.encoder(points, penalties)[-1]
        return self.head(ops.max_pool(self.attended(x)))


class FGSegmenter(Trunk, Segmenter):
    """Each of five scales scores the points, from its encoder and its decoder; a layer fuses them.

    The trunk's head learns which classes a piece holds: the contextual loss.
    """

    view = "spheres"

    def __init__(self, num_classes: int = 13, in_channels: int = 6, grid: float = 0.04) -> None:
        super().__init__(SceneLevels(in_channels, REACH[False][0] * grid, LEARNED), num_classes)
        self.bottom = Dense(WIDTHS[-1], DECODER[0], slope=SLOPE)
        self.decoder = nn.ModuleList(map(FeaturePropagation, pairwise(DECODER)))
        self.sides = nn.ModuleList(
            Dense(encoded + decoded, num_classes, norm=False, slope=1)
            for encoded, decoded in zip(reversed(WIDTHS), DECODER, strict=True)
        )
        self.fuse = Dense(len(WIDTHS) * num_classes, num_classes, norm=False, slope=1)
        mean = torch.eye(num_classes).repeat(1, len(WIDTHS)) / len(WIDTHS)
        self.fuse.linear.weight.detach().copy_(mean)
        for block in self.encoder.modules():
            if isinstance(block, ResidualBlock):
                block.widen.start_silent()

    def forward(self, points: Tensor) -> Tensor:
        return self.fuse(torch.cat(self._sides(points, [])[0], -1))

    def loss(self, inputs: Tensor, targets: Tensor, criterion: Criterion) -> Tensor:
        penalties: list[Tensor] = []
        sides, deepest = self._sides(inputs, penalties)
        found = self.head(ops.max_pool(deepest)).float()
        present = (targets[..., None] == torch.arange(found.shape[1], device=found.device)).any(1)
        return (
            criterion(self.fuse(torch.cat(sides, -1)), targets)
            + _mean([criterion(side, targets) for side in sides])
            + F.binary_cross_entropy_with_logits(found, present.float())
            + _mean(penalties)
        )

    def _sides(self, points: Tensor, penalties: list[Tensor]) -> tuple[list[Tensor], Tensor]:
        """Each scale's scores `(B, N, K)`, coarsest first, and the attention's output."""
        levels = self.encoder(points, penalties)[::-1]
        deepest, finest = self.attended(levels[0][1]), levels[-1][0]
        decoded = [self.bottom(deepest)]
        for layer, ((coarse, _), (xyz, _)) in zip(self.decoder, pairwise(levels), strict=True):
            decoded.append(layer((xyz, xyz[..., :0]), (coarse, decoded[-1])))
        sides = []
        for side, (xyz, encoded), x in zip(self.sides, levels, decoded, strict=True):
            scores = side(torch.cat([encoded, x], -1))
            sides.append(scores if xyz is finest else ops.interpolate(finest, xyz, scores))
        return sides, deepest
