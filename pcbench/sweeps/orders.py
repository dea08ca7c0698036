"""A sweep's unit of work, and doing one on whichever machine it has reached."""

import os
import socket
import threading
from dataclasses import dataclass, field, replace
from pathlib import Path

import torch

from pcbench.errors import require
from pcbench.files import cache_dir, held, key_of
from pcbench.records.record import Record
from pcbench.records.space import LOCKS
from pcbench.runner.device import choose
from pcbench.runner.job import Job
from pcbench.runner.plan import Request, plan
from pcbench.runner.robustness import carry_out

# Planning imports users' files, which changes `sys.path` for a moment.
_planning = threading.Lock()


@dataclass(frozen=True, kw_only=True)
class Order:
    """One method and seed. The machine that gets it plans it anew, on its own data and device."""

    name: str
    request: Request
    device: str
    threads: int | None
    key: str  # the run key that this plan must have


@dataclass(frozen=True)
class Outcome:
    """An order's records, or why it has none."""

    order: Order
    records: list[Record] = field(default_factory=list)
    error: str = ""

    @property
    def failure(self) -> str:
        return self.error or next((r.error for r in self.records if r.error), "")


def perform(order: Order, results: Path) -> Outcome:
    """Carry it out with the device to itself, unless the results hold it already."""
    try:
        job = _planned(order)
        with held(_lock_of(job.compute.device), "  another sweep has this device; waiting for it"):
            return Outcome(order, carry_out(job, results, once=True))
    except (ValueError, OSError) as error:
        return Outcome(order, error=str(error))


def _planned(order: Order) -> Job:
    compute = choose(order.device, order.request.compute.precision, order.threads)
    with _planning:
        (job,) = plan(replace(order.request, compute=compute))
    require(job.record.run.key == order.key, "its data or code are not those that were planned")
    return job


def _lock_of(device: torch.device) -> Path:
    """A cache may be shared by machines, and a GPU's index differs from process to process."""
    own = str(torch.cuda.get_device_properties(device).uuid) if device.type == "cuda" else _cores()
    return cache_dir() / LOCKS / f"{key_of(socket.gethostname(), own)}.lock"


def _cores() -> str:
    return str(sorted(os.sched_getaffinity(0))) if hasattr(os, "sched_getaffinity") else ""
