"""Which runs need not be made again."""

from collections.abc import Iterable
from typing import Any

from pcbench.records.record import Record

Identity = tuple[Any, ...]


def identity(record: Record) -> Identity:
    """Equal for a planned run and its record: the run key, the seed, the machine, what is measured.

    It leaves out the hardware key's kernels, which only running on the device reveals.
    """
    own, config = record.hardware, record.config
    machine = own and (own.device, own.name, own.threads, own.precision, own.batch, own.compile)
    asked = tuple(config.get("eval", {}).get("metrics", ()))
    return record.run.key, record.seed, machine, asked, bool(config.get("probe", {}).get("repeats"))


def finished(records: Iterable[Record]) -> dict[Identity, Record]:
    """The newest record of each run that succeeded."""
    usable = sorted((r for r in records if r.status == "ok"), key=lambda record: record.created)
    return {identity(record): record for record in usable}
