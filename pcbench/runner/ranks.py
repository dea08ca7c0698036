"""The processes that `torchrun` starts for one run.

Rank 0 leads: it alone probes and records. It tells the others, through torchrun's store, which of
the jobs that they too have planned to train and score with it.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from itertools import count
from typing import Any

import torch
import torch.distributed as dist

# The others wait while the leader probes, and so keep to its `probe.patience`, not to this.
_FOR_EVER = timedelta(days=20)
_turns = count()
_dist: Any = dist  # its stores are public, but not to a type checker


@dataclass(frozen=True)
class Ranks:
    """This process's place among those that share a run."""

    rank: int = 0
    size: int = 1
    local: int = 0  # its place on its machine, and so its GPU

    @classmethod
    def launched(cls) -> "Ranks":
        """As torchrun says. Other launchers set RANK for other ends."""
        if not (dist.is_available() and dist.is_torchelastic_launched()):
            return cls()
        return cls(*(int(os.environ[name]) for name in ("RANK", "WORLD_SIZE", "LOCAL_RANK")))

    @property
    def leads(self) -> bool:
        return self.rank == 0

    def gathered[T](self, own: T) -> list[T]:
        """For the leader, every rank's value in order; for the others, nothing."""
        if self.size == 1:
            return [own]
        everyone: list[Any] = [None] * self.size * self.leads
        dist.gather_object(own, everyone or None)
        return everyone

    def wait(self) -> None:
        """Until all ranks have come here."""
        if self.size > 1:
            dist.barrier()


def announce(message: dict[str, Any] | None) -> int:
    """The leader's next word to the others, or None for its last. Returns the turn's number."""
    _store().set(f"turn/{(turn := next(_turns))}", json.dumps(message))
    return turn


def announcements() -> Iterator[tuple[int, dict[str, Any]]]:
    """The leader's words, with their turns."""
    while message := json.loads(_store().get(f"turn/{(turn := next(_turns))}")):
        yield turn, message


@contextmanager
def joined(turn: int | None, device: torch.device) -> Iterator[Ranks]:
    """Within a stage's process: the group for this turn, or just this process if there is none."""
    if turn is None:
        yield Ranks()
        return
    ranks, cuda = Ranks.launched(), device.type == "cuda"
    dist.init_process_group(
        "nccl" if cuda else "gloo",
        store=_dist.PrefixStore(f"group/{turn}", _store()),
        rank=ranks.rank,
        world_size=ranks.size,
        timeout=_FOR_EVER,
        device_id=device if cuda else None,
    )
    yield ranks
    ranks.wait()
    dist.destroy_process_group()


@cache
def _store() -> Any:
    """torchrun's agent serves it, so it outlives each stage."""
    address = os.environ["MASTER_ADDR"], int(os.environ["MASTER_PORT"])
    attempt = os.environ.get("TORCHELASTIC_RESTART_COUNT", "0")
    return _dist.PrefixStore(f"pcbench/{attempt}", _dist.TCPStore(*address, timeout=_FOR_EVER))
