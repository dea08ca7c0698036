"""`eval.compile`: the model stage under `torch.compile`, for scoring and for the probes alike."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.utils._pytree import tree_map_only

from pcbench.errors import require
from pcbench.tasks.method import Method
from pcbench.tasks.task import Task


def check(task: Task[Any, Any]) -> None:
    """Refuse a setting that cannot work here."""
    mode = task.config.eval.compile
    require(mode == "none" or task.compilable, f"{task.benchmark.task} cannot use eval.compile")
    require(mode != "graphs" or task.device.type == "cuda", "eval.compile=graphs needs CUDA")


def for_inference(task: Task[Any, Any], module: nn.Module) -> Method:
    """The module as the task's method, in eval mode, and compiled if that is asked for."""
    method, mode = task.adopt(module).eval(), task.config.eval.compile
    if mode == "none":
        return method
    owner, name = task.model_call(method)
    compiled = torch.compile(
        getattr(owner, name), mode="reduce-overhead" if mode == "graphs" else None
    )

    def replayed(*inputs: Any) -> Any:
        torch.compiler.cudagraph_mark_step_begin()
        return tree_map_only(Tensor, Tensor.clone, compiled(*inputs))  # the next call reuses them

    setattr(owner, name, replayed if mode == "graphs" else compiled)
    return method
