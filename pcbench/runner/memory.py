"""The memory probe, with the count of multiply-adds: one sample, on the default allocator."""

import os
import re
import sys
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path
from typing import Any

import torch

from pcbench.runner.job import Job
from pcbench.runner.probe import Subject

MB = 1e6


def measure_memory(job: Job, doing: Callable[[str], None]) -> dict[str, Any]:
    """Return the record's `memory_mb` and `macs`."""
    doing(f"measuring memory with batch size {job.batch}")
    subject = Subject(job, most=1)
    if job.compute.device.type == "cuda":
        torch.cuda.empty_cache()
        torch.cuda.reset_peak_memory_stats()
        subject.predict(0)
        peaks = {
            "tensors": torch.cuda.max_memory_allocated(),
            "device": torch.cuda.max_memory_reserved(),
            "process": process_peak(),
        }
    else:
        subject.predict(0)
        process = process_peak()  # before the profiler adds its own
        held = [*subject.method.parameters(), *subject.method.buffers()]
        weights = sum(tensor.nbytes for tensor in held)
        peaks = {"tensors": weights + tensor_peak(lambda: subject.predict(0)), "process": process}
    memory = {name: round(peak / MB, 3) for name, peak in peaks.items()}
    return {"memory_mb": memory, "macs": multiply_adds(lambda: subject.predict(0))}


def tensor_peak(call: Callable[[], object]) -> int:
    """The most bytes that torch's CPU allocator held at once for the call."""
    os.environ.setdefault("KINETO_LOG_LEVEL", "6")  # it would announce its start and stop
    with torch.autograd.profiler.profile(profile_memory=True) as profile:
        call()
    assert profile.kineto_results
    events = [e for e in profile.kineto_results.events() if e.name() == "[memory]"]
    events.sort(key=lambda event: event.start_ns())
    return max(accumulate((event.nbytes() for event in events), initial=0))


def process_peak() -> int:
    """The most resident bytes that this process has held."""
    if sys.platform == "linux":  # getrusage would report the parent's peak too
        status = Path("/proc/self/status").read_text()
        if peak := re.search(r"VmHWM:\s*(\d+)", status):
            return 1024 * int(peak[1])
    if sys.platform == "win32":
        import psutil

        return psutil.Process().memory_info().peak_wset
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (
        1 if sys.platform == "darwin" else 1024
    )


def multiply_adds(call: Callable[[], object]) -> int:
    """The multiply-adds of the call's matrix products, convolutions and attention."""
    from torch.nn.attention import SDPBackend, sdpa_kernel
    from torch.utils.flop_counter import FlopCounterMode

    # The counter knows none of these fused routes.
    torch.backends.mha.set_fastpath_enabled(False)
    with (
        torch.backends.mkldnn.flags(enabled=False, allow_tf32=None, fp32_precision=None),
        torch.compiler.set_stance("force_eager"),
        sdpa_kernel(SDPBackend.MATH),
        FlopCounterMode(display=False) as counter,
    ):
        call()
    return counter.get_total_flops() // 2
