"""A completer: the view becomes one vector, from which all the shape's points are read off."""

from torch import Tensor, nn

from pcbench import ops
from pcbench.nn import mlp


class Starter(nn.Module):
    def __init__(self, output_points: int, radius: float, width: int = 256) -> None:
        super().__init__()
        self.radius, self.points = radius, mlp([3, 64, width])
        self.head = nn.Sequential(mlp([width, width]), nn.Linear(width, 3 * output_points))

    def forward(self, partial: Tensor) -> Tensor:
        """`partial (B, N, 3)` to the whole shape `(B, M, 3)`."""
        code = ops.max_pool(self.points(partial))
        return self.radius * self.head(code).unflatten(-1, (-1, 3)).tanh()
