"""A linear map over the last axis, by the fastest route that the device has.

On x86, torch sends `linear` to MKL and convolutions to oneDNN, which is twice as fast on AMD
processors and can fuse the activation. Elsewhere this is plain `torch.nn.functional.linear`.
"""

import torch
from torch import Tensor
from torch.nn import functional as F

_HAS_ONEDNN = torch.backends.mkldnn.is_available() and (
    torch.backends.cpu.get_cpu_capability().startswith("AVX")
)
# With fewer rows, laying out the weights costs more than oneDNN saves.
_FEWEST_ROWS, _FEWEST_ROWS_WITH_GRADIENT = 16, 256


def uses_onednn(x: Tensor) -> bool:
    """Whether `linear` may take the oneDNN route for this input."""
    return bool(
        _HAS_ONEDNN
        and x.is_cpu
        and x.dtype == torch.float32
        and torch.backends.mkldnn.enabled
        and not torch.is_autocast_enabled("cpu")
        and not torch.compiler.is_compiling()
        and not torch.jit.is_tracing()  # type: ignore[attr-defined]
    )


def linear(x: Tensor, weight: Tensor, bias: Tensor | None = None, relu: bool = False) -> Tensor:
    """`x (..., C) @ weight (D, C).T + bias`, rectified if `relu`."""
    rows = x.numel() // x.shape[-1]
    onednn = rows >= _FEWEST_ROWS and uses_onednn(x)
    if onednn and not torch.is_grad_enabled():
        fused = "relu" if relu else "none"
        return torch.ops.mkldnn._linear_pointwise(x, weight.contiguous(), bias, fused, [], "")
    if onednn and rows >= _FEWEST_ROWS_WITH_GRADIENT:
        image = x.reshape(1, rows, 1, -1).permute(0, 3, 1, 2)
        y = F.conv2d(image, weight[:, :, None, None], bias).permute(0, 2, 3, 1)
        y = y.reshape(*x.shape[:-1], -1)
    else:
        y = F.linear(x, weight, bias)
    return y.relu() if relu else y
