"""What a sweep asks of the place where it runs."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from pcbench.records.record import HardwareFacts
from pcbench.runner.device import choose
from pcbench.sweeps.orders import Order, Outcome


class Executor(AbstractContextManager["Executor"], ABC):
    """Leaving its `with` block stops whatever still runs."""

    def __init__(self, results: Path) -> None:
        self.results = results

    @abstractmethod
    def machines(self, order: Order) -> list[HardwareFacts]:
        """Each kind of machine that the order may run on; none if only the machine can tell."""

    @abstractmethod
    def completed(self, orders: Sequence[Order]) -> Iterator[Outcome]:
        """Each order's outcome as it ends, by when its records are in `results`."""


def this_machine(device: str, threads: int | None, precision: str, compile: str) -> HardwareFacts:
    """What a plan made here would record."""
    return choose(device, precision, threads).facts("unknown", compile=compile)


def wishes(order: Order) -> tuple[str, int | None, str, str]:
    """The arguments of `this_machine`."""
    compile = order.request.overrides.get("eval", {}).get("compile", "none")
    return order.device, order.threads, order.request.compute.precision, compile
