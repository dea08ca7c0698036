"""Vector attention: each channel weighs a group's members by a softmax of its own."""

from torch import Tensor


def attend(scores: Tensor, values: Tensor) -> Tensor:
    """`(..., C)` from `values (..., K, C)` and `scores (..., K, S)`; channel c uses score c % S."""
    weights = scores.softmax(-2)[..., None, :]
    return (values.unflatten(-1, (-1, scores.shape[-1])) * weights).sum(-3).flatten(-2)
