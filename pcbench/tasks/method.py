"""What every method is: a module, with hooks for those that need more than `forward`."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from importlib import import_module
from typing import Any, ClassVar

import torch
from torch import Tensor, nn
from torch.optim.optimizer import ParamsT

from pcbench.errors import UsageError, some
from pcbench.nn.published import State
from pcbench.tasks.config import Recipe
from pcbench.types import Sample

# The task's default loss of an output and its targets.
Criterion = Callable[[Any, Any], Tensor]


class Method(nn.Module):
    """The hooks that all tasks share. Each task's subclass adds `prepare` and `finish`."""

    # The extra that it needs, and the package that this installs if its name is another.
    extra: ClassVar[str] = ""
    package: ClassVar[str] = ""
    # The share of the training budget that is spent, for a `loss` that goes through stages.
    spent: float = 0.0
    # Parameters with this text in their names learn at the rate divided by this number.
    slowed_parameters: ClassVar[tuple[str, float] | None] = None

    @classmethod
    def missing(cls) -> str | None:
        """What it needs that this machine lacks."""
        if cls.extra:
            try:
                import_module(cls.package or cls.extra)
            except (ImportError, OSError) as error:
                return f"it needs pcbench's extra `{cls.extra}` ({error})"
        return None

    @property
    def network(self) -> nn.Module:
        """The part that maps the published code's inputs to its outputs."""
        return self

    def check_training(self) -> None:
        """Raise UsageError if its settings name something that training cannot have."""

    def fit(self, samples: Iterable[Sample]) -> None:
        """Learn from the training split without gradients, before any training with them."""

    def loss(self, inputs: Any, targets: Any, criterion: Criterion) -> Tensor | Iterator[Tensor]:
        """A batch's loss. With several optimizers, yield one for each; it steps before the next."""
        return criterion(self(inputs), targets)

    def optimizers(self, recipe: Recipe) -> list[torch.optim.Optimizer]:
        """One optimizer over all trainable parameters, or none if there are none."""
        if self.slowed_parameters:
            part, divisor = self.slowed_parameters
            return [optimizer_for(slowed(self, part, recipe.lr / divisor), recipe)]
        parameters = [p for p in self.parameters() if p.requires_grad]
        return [optimizer_for(parameters, recipe)] if parameters else []

    @classmethod
    def published_args(cls, state: State) -> Mapping[str, Any]:
        """The constructor arguments that a published checkpoint's shapes imply."""
        return {}

    def load_published(self, state: State) -> None:
        """Load the published code's weights; by default, a state dict of this very module."""
        load_exactly(self, state)


class Adversarial(Method):
    """Trains against a critic, whose optimizer steps last. Methods mix their task's base in."""

    _critics: list[nn.Module]  # in a list, so that it is neither saved nor counted

    def new_critic(self) -> nn.Module:
        raise NotImplementedError

    @property
    def critic(self) -> nn.Module:
        return self._critics[0]

    def optimizers(self, recipe: Recipe) -> list[torch.optim.Optimizer]:
        self._critics = [self.new_critic().to(next(self.parameters()).device)]
        return [*super().optimizers(recipe), optimizer_for(self.critic.parameters(), recipe)]


class Plain(Method):
    """A module with no hooks of its own. Each task mixes its base class in."""

    def __init__(self, module: nn.Module) -> None:
        super().__init__()
        self.module = module

    def forward(self, *inputs: Any) -> Any:
        return self.module(*inputs)


def optimizer_for(parameters: ParamsT, recipe: Recipe) -> torch.optim.Optimizer:
    """The recipe's optimizer."""
    lr, decay, momentum = recipe.lr, recipe.weight_decay, recipe.momentum
    if recipe.optimizer == "sgd":  # the fused form fails where a later stage wakes more weights
        return torch.optim.SGD(parameters, lr, momentum, weight_decay=decay, foreach=True)
    kind = torch.optim.AdamW if recipe.optimizer == "adamw" else torch.optim.Adam
    return kind(parameters, lr, (momentum, 0.999), weight_decay=decay, fused=True)


def slowed(module: nn.Module, part: str, lr: float) -> list[dict[str, Any]]:
    """Parameter groups in which those with `part` in their names learn at the rate `lr`."""
    named = dict(module.named_parameters())
    slow = [named.pop(name) for name in list(named) if part in name]
    return [{"params": list(named.values())}, {"params": slow, "lr": lr}]


def load_exactly(module: nn.Module, state: State) -> None:
    """Load a state dict whose names and shapes must all match."""
    own = module.state_dict()
    for problem, names in (
        ("lacks", own.keys() - state.keys()),
        ("holds the unknown", state.keys() - own.keys()),
        ("has other shapes for", {n for n in own if n in state and own[n].shape != state[n].shape}),
    ):
        if names:
            raise UsageError(f"{problem} tensors {some(sorted(names))}")
    module.load_state_dict(state)
