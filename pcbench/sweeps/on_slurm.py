"""Slurm, through submitit: one job a run, which is queued again if it is pre-empted or runs out.

The nodes share the results folder, and so go on from each other's snapshots.
"""

import os
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from pcbench.errors import UsageError, require
from pcbench.records import store
from pcbench.records.record import HardwareFacts
from pcbench.records.space import SLURM_LOGS
from pcbench.runner.process import stop_stages
from pcbench.sweeps.executor import Executor
from pcbench.sweeps.orders import Order, Outcome, perform

# In submitit's names. A GPU's job has that GPU alone, and a CPU's job its whole node.
USUAL: dict[str, Any] = {"job_name": "pcbench", "time": 240, "signal_delay_s": 120}
ON_GPU, ON_CPU = {"gpus_per_node": 1, "cpus_per_task": 8}, {"exclusive": True}
MOST_REQUEUES, LONGEST_ARRAY, POLL_S = 200, 1000, 2


class OnSlurm(Executor):
    """`device: auto` asks for a GPU if any partition has one."""

    def __init__(self, results: Path, options: Mapping[str, Any]) -> None:
        import submitit

        super().__init__(results)
        require(
            submitit.SlurmExecutor.affinity() > 0, "there is no Slurm here: srun is not on PATH"
        )
        self._submitit: Any = submitit
        self._options, self._jobs = dict(options), dict[Any, Order]()
        self._queue(gpu=False)  # refuses unknown options

    def __exit__(self, *_: object) -> None:
        for job in self._jobs:
            job.cancel(check=False)

    def machines(self, order: Order) -> list[HardwareFacts]:
        return []

    def completed(self, orders: Sequence[Order]) -> Iterator[Outcome]:
        gres = subprocess.run(["sinfo", "-h", "-o", "%G"], capture_output=True, text=True).stdout

        def wants_gpu(order: Order) -> bool:
            return order.device.startswith("cuda") or (order.device == "auto" and "gpu" in gres)

        for gpu, group in groupby(sorted(orders, key=wants_gpu), wants_gpu):
            alike = list(group)
            for start in range(0, len(alike), LONGEST_ARRAY):
                self._submit(alike[start : start + LONGEST_ARRAY], gpu)
        for job in self._submitit.helpers.as_completed(list(self._jobs), poll_frequency=POLL_S):
            order = self._jobs.pop(job)
            try:
                yield replace(job.result(), order=order)
            except self._submitit.core.utils.UncompletedJobError:
                yield Outcome(order, error=f"its Slurm job ended early; see {job.paths.stderr}")

    def _submit(self, orders: Sequence[Order], gpu: bool) -> None:
        placed = [replace(order, device="cuda" if gpu else "cpu") for order in orders]
        try:
            jobs = self._queue(gpu).map_array(_Work(self.results, Path.cwd()), placed)
        except self._submitit.core.utils.FailedJobError as error:
            raise UsageError(f"Slurm refused the jobs: {error}") from error
        self._jobs |= zip(jobs, orders, strict=True)

    def _queue(self, gpu: bool) -> Any:
        logs = store.artifacts_folder(self.results) / SLURM_LOGS
        queue = self._submitit.SlurmExecutor(logs, max_num_timeout=MOST_REQUEUES)
        try:
            queue.update_parameters(**USUAL | (ON_GPU if gpu else ON_CPU) | self._options)
        except ValueError as error:
            raise UsageError(f"--slurm: {error}") from error
        return queue


class _Work:
    def __init__(self, results: Path, working: Path) -> None:
        self._results, self._working = results, working

    def __call__(self, order: Order) -> Outcome:
        os.chdir(self._working)
        return perform(order, self._results)

    def checkpoint(self, order: Order) -> Any:
        """submitit calls it when Slurm warns, and queues what it returns."""
        from submitit.helpers import DelayedSubmission

        stop_stages()
        return DelayedSubmission(self, order)
