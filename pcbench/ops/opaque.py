"""Operators that `torch.compile` calls as they are, so that its graph need not break at them."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

import torch


def opaque[F: Callable[..., Any]](shaped: Callable[..., Any]) -> Callable[[F], F]:
    """`shaped` takes the same arguments, and returns empty tensors like the results."""

    def decorate(function: F) -> F:
        name = f"pcbench::{function.__name__.strip('_')}"
        operator = torch.library.custom_op(name, mutates_args=())(function)
        operator.register_fake(shaped)

        @wraps(function)
        def call(*args: Any) -> Any:  # the operator's own dispatch is slow
            return (operator if torch.compiler.is_compiling() else function)(*args)

        return cast(F, call)

    return decorate
