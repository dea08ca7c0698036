"""EdgeConv (Wang et al. 2019, eq. 8 and 9): `max_j mlp([x_j - x_i, x_i])` over neighbours j."""

from collections.abc import Sequence

from torch import Tensor, nn

from pcbench import ops
from pcbench.nn.dense import Dense, mlp
from pcbench.nn.linear import linear


class EdgeConv(nn.Module):
    """`x (B, N, C)` and `neighbours (B, N, K)` to `(B, N, widths[-1])`."""

    def __init__(self, channels: int, widths: Sequence[int], slope: float = 0.2) -> None:
        super().__init__()
        self.first = Dense(2 * channels, widths[0], bias=False, slope=slope)
        self.rest = mlp(widths, bias=False, slope=slope)

    def forward(self, x: Tensor, neighbours: Tensor) -> Tensor:
        # A (x_j - x_i) + B x_i = A x_j + (B - A) x_i: two products a point, not one an edge.
        a, b = self.first.linear.weight.chunk(2, dim=1)
        theirs, own = linear(x, a), linear(x, b - a)
        if self.first.norm and self.first.frozen and not self.rest:
            # Each channel of a frozen layer is monotonic, so the extreme can be taken first.
            sign = self.first.norm.weight.sign()
            extreme = ops.max_pool(ops.group(theirs.mul_(sign), neighbours))
            return self.first.activate(own.addcmul(extreme, sign))
        return self.rest.pooled(self.first.activate(ops.group_plus(theirs, neighbours, own)))
