"""AtlasNet (Groueix et al. 2018): separate MLPs, each of which bends a unit square into a patch."""

import torch
from torch import Tensor, nn

from pcbench.methods.completion.blocks import CODE, Fold, square
from pcbench.nn import Dense, mlp
from pcbench.tasks.completion import Completer


class AtlasNet(Completer):
    """Training draws each square's points at random; inference takes a regular grid."""

    def __init__(self, output_points: int = 16_384, patches: int = 16) -> None:
        super().__init__()
        self.side, hidden = max(2, round((output_points / patches) ** 0.5)), CODE + 2
        self.points, self.code = (
            mlp([3, 64, 128]).append(Dense(128, CODE, slope=1)),
            Dense(CODE, CODE),
        )
        self.patches = nn.ModuleList(
            Fold(CODE, 2, (hidden, hidden // 2, hidden // 4, 3)) for _ in range(patches)
        )

    def forward(self, partial: Tensor) -> Tensor:
        code, grid = self.code(self.points.pooled(partial)), square(self.side, 0, 1, partial)
        squares = grid.expand(len(self.patches), len(code), -1, -1)
        pairs = zip(
            self.patches, torch.rand_like(squares) if self.training else squares, strict=True
        )
        return torch.cat([patch(code, uv) for patch, uv in pairs], 1).tanh()
