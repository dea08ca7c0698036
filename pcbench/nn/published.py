"""Moving a published checkpoint's tensors into our blocks, with nothing missed or left over."""

import re
from collections.abc import Iterable, Mapping
from types import TracebackType
from typing import Self

import torch
from torch import Tensor, nn

from pcbench.errors import UsageError, some
from pcbench.nn.dense import Layer

State = Mapping[str, Tensor]


def shape_of(state: State, name: str) -> torch.Size:
    """The shape of a tensor that the checkpoint must hold."""
    if name not in state:
        raise UsageError(f"has no tensor '{name}'; it holds {some(list(state))}")
    return state[name].shape


def counts(state: State, last: str, first: str, extra: int = 0, copies: int = 1) -> dict[str, int]:
    """The class and channel counts, from the last and the first layer.

    The first reads `copies` of the input's channels, and `extra` others.
    """
    channels = (shape_of(state, f"{first}.weight")[1] - extra) // copies
    return {"num_classes": shape_of(state, f"{last}.weight")[0], "in_channels": channels}


class Published:
    """Copies tensors out of `state`. On leaving the `with` block, all must have been used.

    Names that match `unused` are exempt: duplicates, or layers that the published code never ran.
    """

    def __init__(self, state: State, unused: str = "") -> None:
        self._state = state
        exempt = rf".*num_batches_tracked|{unused}"
        self._left = {name for name in state if not re.fullmatch(exempt, name)}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, trace: TracebackType | None) -> None:
        if self._left and not error:
            raise UsageError(f"holds tensors that this network lacks: {some(sorted(self._left))}")

    def copy(self, target: Tensor, name: str) -> None:
        """Copy one tensor. Axes of length 1, as 1×1 convolutions have, are ignored."""
        shape = shape_of(self._state, name)
        if [n for n in shape if n != 1] != [n for n in target.shape if n != 1]:
            raise UsageError(f"'{name}' has shape {list(shape)}, not {list(target.shape)}")
        with torch.no_grad():
            target.copy_(self._state[name].reshape(target.shape))
        self._left.discard(name)

    def module(self, module: nn.Module, prefix: str) -> None:
        """Copy a module whose tensors have the same names under `prefix`."""
        for name, target in module.state_dict().items():
            if not name.endswith("num_batches_tracked"):
                self.copy(target, f"{prefix}.{name}")

    def dense(self, block: nn.Module, names: Iterable[tuple[str, str]]) -> None:
        """Copy the layers of `block`, in order, from their (linear map, norm) prefixes."""
        layers = [layer for layer in block.modules() if isinstance(layer, Layer)]
        for layer, (linear, norm) in zip(layers, names, strict=True):
            self.module(layer.linear, linear)
            if layer.norm:
                self.module(layer.norm, norm)


def numbered(linear: str, norm: str, numbers: Iterable[object]) -> list[tuple[str, str]]:
    """Prefix pairs such as (`conv1`, `bn1`), (`conv2`, `bn2`), from patterns that hold `{}`."""
    return [(linear.format(number), norm.format(number)) for number in numbers]
