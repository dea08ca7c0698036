"""A layer followed by a maximum over groups, without the layer's whole output.

Each channel of a norm and a ReLU is monotonic, so the extreme of the products can be taken first.
The norm's batch statistics follow from the input's mean and covariance. The gradient then passes
only through those, and through each group's winners.
"""

from typing import Any

import torch
from torch import Tensor

from pcbench import ops
from pcbench.kernels import norms, scatter
from pcbench.nn.linear import linear, outer
from pcbench.nn.norm import FEWEST, Norm, affine, is_usual, track
from pcbench.nn.tuned import (
    is_tuned,
    padded,
    refuse_second_order,
    rows_of,
    save_input,
    saved_input,
    team,
)
from pcbench.ops.grouping import winners_of

# So many products are held at once.
AT_ONCE = 2**20


def pays(x: Tensor, width: int, norm: Norm | None) -> bool:
    """Whether `pooled` can and should serve the groups `x (..., K, C)`."""
    (members, channels), rows = x.shape[-2:], x.shape[:-1].numel()
    if members < 4 or rows * width < FEWEST or (norm and not is_usual(norm)) or not is_tuned(x):
        return False
    return not (norm and norm.training) or channels <= min(width, rows // 4)


def pooled(x: Tensor, weight: Tensor, bias: Tensor | None, norm: Norm | None) -> Tensor:
    """`norm(linear(x))` at its greatest over the members of `x (..., K, C)`."""
    offset = 0 if bias is None else bias
    learns = bool(norm and norm.training)
    if tracked := learns or torch.is_grad_enabled():
        x, weight = padded(x), padded(weight)
    sign = torch.where(norm.weight < 0, -1.0, 1.0) if norm else torch.ones(1)
    signed = weight * sign[:, None] if norm else weight
    if tracked:
        extremes, mean, covariance = _Extremes.apply(x, signed, learns)
    else:
        parts = [ops.max_pool(linear(part, signed)) for part in _parts(x, len(weight))]
        extremes = torch.cat(parts).view(*x.shape[:-2], -1)
    if not norm:
        return extremes + offset
    if not learns:
        scale, shift = affine(norm)
        return torch.addcmul(shift + offset * scale, extremes, scale * sign)
    centre = weight @ mean + offset
    variance = (linear(weight, covariance) * weight).sum(1).clamp(min=0)
    track(norm, rows_of(torch.stack([centre, variance])), x.shape[:-1].numel())
    scale = norm.weight * (variance + norm.eps).rsqrt()
    return torch.addcmul(norm.bias + (offset - centre) * scale, extremes, scale * sign)


def _parts(x: Tensor, width: int) -> tuple[Tensor, ...]:
    return x.reshape(-1, *x.shape[-2:]).split(max(1, AT_ONCE // (x.shape[-2] * width)))


class _Extremes(torch.autograd.Function):
    """Each group's greatest products; and, if `described`, the rows' mean and covariance."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, described: bool) -> tuple[Tensor, ...]:
        rows, channels = rows_of(x), x.shape[-1]
        mean, covariance, found = x.new_zeros(channels), x.new_zeros(channels, channels), []
        if described:
            mean = torch.from_numpy(norms.moments(rows, team())[0])
        for part in _parts(x, len(weight)):
            values, winners = winners_of(linear(part, weight))
            found.append((values, winners.int()))
            if described:
                centred = part - mean
                covariance.add_(outer(centred, centred), alpha=1 / len(rows))
        values, winners = map(torch.cat, zip(*found, strict=True))
        ctx.described = described
        save_input(ctx, x, weight, winners, mean)
        return values.view(*x.shape[:-2], -1).detach(), mean, covariance

    @staticmethod
    def backward(
        ctx: Any, given: Tensor, of_mean: Tensor, of_covariance: Tensor
    ) -> tuple[Tensor, Tensor, None]:
        refuse_second_order()
        x, weight, winners, mean = saved_input(ctx)
        if ctx.described:
            count = x.shape[:-1].numel()
            spread = (of_covariance + of_covariance.T) / count
            of_x = linear(x, spread, of_mean / count - spread @ mean).contiguous()
        else:
            of_x = x.new_zeros(x.shape)
        groups, sums = (rows_of(own).reshape(-1, *x.shape[-2:]) for own in (x, of_x))
        of_weight = scatter.through_winners(
            rows_of(given), rows_of(winners), groups, rows_of(weight), sums, team()
        )
        return of_x, torch.from_numpy(of_weight), None
