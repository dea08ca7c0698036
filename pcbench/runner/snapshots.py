"""Saving training as it goes, so that it can go on exactly as if it had never stopped."""

import json
import os
import random
import time
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from pcbench.errors import UsageError
from pcbench.files import staged
from pcbench.tasks.method import Method
from pcbench.terminal import say

EVERY_S = 60.0
# Saving takes no more than this share of the time, however large the network.
MOST_SHARE = 0.05


class Snapshots:
    """The newest state of one training, in one file."""

    def __init__(
        self, path: Path, method: Method, optimizers: Sequence[torch.optim.Optimizer]
    ) -> None:
        self._path, self._method, self._optimizers = path, method, optimizers
        self._every = float(os.environ.get("PCBENCH_SAVE_EVERY_S") or EVERY_S)
        self._began, self.earlier = time.monotonic(), 0.0  # and the seconds of earlier attempts
        self._next = self._began + self._every

    @property
    def due(self) -> bool:
        return time.monotonic() >= self._next

    def save(self, steps: int, position: dict[str, Any]) -> None:
        """After so many steps, with the draws at this position. A failure only risks time."""
        start, legacy = time.monotonic(), np.random.get_state(legacy=False)
        state = {
            "steps": steps,
            "seconds": self.earlier + start - self._began,
            "method": self._method.state_dict(),
            "hidden": self._hidden(),
            "optimizers": [optimizer.state_dict() for optimizer in self._optimizers],
            "torch": torch.get_rng_state(),
            "cuda": torch.cuda.get_rng_state() if torch.cuda.is_initialized() else None,
            "others": json.dumps([position, legacy, random.getstate()], default=np.ndarray.tolist),
        }
        try:
            with staged(self._path) as scratch, scratch.open("wb") as file:
                torch.save(state, file)
        except (OSError, RuntimeError, UsageError) as error:  # torch wraps a full disk
            say(f"  cannot save {self._path}, so training goes on without: {error}")
        self._next = time.monotonic() + max(self._every, (time.monotonic() - start) / MOST_SHARE)

    def restore(self) -> tuple[int, dict[str, Any]] | None:
        """Load the saved state, if there is a sound one. Returns its steps and position."""
        if not self._path.exists():
            return None
        try:
            with zipfile.ZipFile(self._path) as archive:  # torch itself checks no sums
                if archive.testzip():
                    raise ValueError
            state = torch.load(self._path, map_location="cpu", weights_only=True)
        except Exception:  # there is no one error for a damaged file
            say(f"  {self._path} is damaged, so training starts again")
            return None
        self._method.load_state_dict(state["method"])
        for own, saved in zip(self._hidden(), state["hidden"], strict=True):
            own.copy_(saved)
        for optimizer, saved in zip(self._optimizers, state["optimizers"], strict=True):
            optimizer.load_state_dict(saved)
        torch.set_rng_state(state["torch"])
        if state["cuda"] is not None:
            torch.cuda.set_rng_state(state["cuda"])
        position, legacy, (version, numbers, gaussian) = json.loads(state["others"])
        np.random.set_state(legacy)
        random.setstate((version, tuple(numbers), gaussian))
        self.earlier = state["seconds"]
        return state["steps"], position

    def _hidden(self) -> list[Tensor]:
        """What is trained but is no part of the method, such as a critic."""
        own = set(self._method.parameters())
        groups = (group for optimizer in self._optimizers for group in optimizer.param_groups)
        return [p.detach() for group in groups for p in group["params"] if p not in own]
