"""Vector attention: each channel weighs a group's members by a softmax of its own."""

from torch import Tensor


def attend(scores: Tensor, values: Tensor) -> Tensor:
    """`(..., C)` from `values (..., K, C)` and `scores (..., K, S)`; channel c uses score c % S."""
    scores = scores.softmax(-2)[..., None, :]  # rebinding frees the raw ones
    return (values.unflatten(-1, (-1, scores.shape[-1])) * scores).sum(-3).flatten(-2)
