"""The environment variables that a measuring process starts with."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

from pcbench.catalog.imports import ADDED

# glibc otherwise returns freed tensors to the system in some processes and not in others, and
# the page faults that follow can double a latency.
STEADY_ALLOCATOR = {
    "MALLOC_TRIM_THRESHOLD_": "4000000000",
    "MALLOC_MMAP_THRESHOLD_": "1073741824",
}


def search_path() -> list[Path]:
    """Where this process finds modules, but for the folders of the methods that it has loaded."""
    return [Path(entry).absolute() for entry in sys.path if entry not in ADDED]


def fresh_environment(modules: Iterable[Path] | None = None) -> dict[str, str]:
    """Our own, on the default allocator, and with this search path for modules."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("MALLOC_")}
    folders = os.pathsep.join(map(str, modules or search_path()))
    return inherited | {"PYTHONPATH": folders, "PYTHONHASHSEED": "0"}
