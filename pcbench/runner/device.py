"""Choosing a device, describing it, and setting a process up for it."""

import platform
import re
import subprocess
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

import torch

from pcbench.errors import require, unknown
from pcbench.ops.on_device import backend
from pcbench.records.record import HardwareFacts, hardware_facts
from pcbench.runner.ranks import Ranks

PRECISIONS = ("fp32", "bf16", "tf32")
MAX_THREADS = 1024


@dataclass(frozen=True)
class Compute:
    """The device, precision and thread count of a run."""

    device: torch.device
    precision: str
    threads: int

    def configure(self) -> None:
        """Apply the settings to this process."""
        torch.set_num_threads(self.threads)
        torch.backends.cuda.matmul.allow_tf32 = self.precision == "tf32"
        torch.backends.cudnn.allow_tf32 = self.precision == "tf32"
        if self.device.type == "cuda":
            torch.cuda.set_device(self.device)

    def autocast(self) -> AbstractContextManager[object]:
        """The context for forward passes."""
        return torch.autocast(self.device.type, torch.bfloat16, self.precision == "bf16")

    def facts(
        self, kernels: str | None = None, batch: int = 1, compile: str = "none"
    ) -> HardwareFacts:
        """The hardware key. Finding out which `kernels` run occupies the device."""
        is_cuda = self.device.type == "cuda" and self.device.index < torch.cuda.device_count()
        name = torch.cuda.get_device_name(self.device) if is_cuda else cpu_name()
        kernels = kernels or backend(self.device)
        return hardware_facts(
            self.device.type, name, self.threads, self.precision, kernels, batch, compile
        )


def choose(device: str, precision: str, threads: int | None, exists: bool = True) -> Compute:
    """Check the options; `auto` is CUDA where there is one.

    To plan for another machine, the device need not exist.
    """
    if device == "auto":
        device = "cuda" if torch.cuda.is_available() or not exists else "cpu"
    if not re.fullmatch(r"cpu|cuda(:(0|[1-9]\d?))?", device):
        raise unknown("device", device, ("auto", "cpu", "cuda", "cuda:0"))
    chosen = torch.device(f"cuda:{Ranks.launched().local}" if device == "cuda" else device)
    if chosen.type == "cuda" and exists:
        count = torch.cuda.device_count() if torch.cuda.is_available() else 0
        require(chosen.index < count, f"there is no {chosen}: torch sees {count} CUDA devices")
    if precision not in PRECISIONS:
        raise unknown("precision", precision, PRECISIONS)
    require(precision != "tf32" or chosen.type == "cuda", "tf32 needs a CUDA device")
    threads = torch.get_num_threads() if threads is None else threads
    require(1 <= threads <= MAX_THREADS, f"threads must be from 1 to {MAX_THREADS}")
    return Compute(chosen, precision, threads)


def cpu_name() -> str:
    """The processor's model. Virtual machines blur the name, so its numbers are added."""
    if platform.system() == "Darwin":
        command = ["sysctl", "-n", "machdep.cpu.brand_string"]
        return subprocess.check_output(command, text=True).strip()
    if platform.system() != "Linux":
        return platform.processor()
    info = dict(re.findall(r"^(.+?)\s*: *(.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE))
    numbers = [
        info[key] for key in ("cpu family", "model", "CPU implementer", "CPU part") if key in info
    ]
    return f"{info.get('model name', platform.machine())} ({'/'.join(numbers)})"
