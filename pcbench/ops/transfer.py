"""Copies to the device that do not wait for it."""

from typing import Any

import torch
from torch import Tensor


def moved(tensor: Tensor, device: torch.device) -> Tensor:
    """A CPU tensor on `device`. A copy from unpinned memory would wait for all queued work."""
    if device.type != "cuda" or not tensor.is_cpu or torch.compiler.is_compiling():
        return tensor.to(device)
    return tensor.pin_memory().to(device, non_blocking=True)


def constant(like: Tensor, values: Any) -> Tensor:
    """As `like.new_tensor(values)`."""
    if like.is_cpu or torch.compiler.is_compiling():
        return like.new_tensor(values)
    return moved(torch.tensor(values, dtype=like.dtype), like.device)
