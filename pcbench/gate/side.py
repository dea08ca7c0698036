"""One version's process: `python -m pcbench.gate.side FOLDER`.

It answers each line of JSON, `[command, arguments]`, with one line. A newer pcbench drives an older
one through these commands, so their names, arguments and answers must stay as they are.
"""

import json
import os
import pickle
import sys
from dataclasses import replace
from pathlib import Path
from time import process_time, sleep
from typing import Any

import torch

from pcbench.errors import UsageError, require
from pcbench.records import store
from pcbench.runner.device import choose
from pcbench.runner.job import Job
from pcbench.runner.latency import timed
from pcbench.runner.memory import measure_memory
from pcbench.runner.plan import Request, plan
from pcbench.runner.probe import Subject
from pcbench.runner.robustness import carry_out
from pcbench.runner.settings import parse_overrides
from pcbench.runner.worker import cause_of

NAP_S, MOST_NAPS = 0.005, 60


class Side:
    """Plans and records runs, or times one that another process of its version has recorded."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._requests = folder, dict[int, Request]()

    def plan(self, run: int, options: dict[str, Any]) -> dict[str, Any]:
        compute = choose(*map(options.pop, ("device", "precision", "threads")))
        paths: dict[str, Any] = {
            key: Path(options.pop(key)) for key in ("checkpoint", "data_root") if key in options
        }
        self._requests[run] = Request(
            methods=[options.pop("method")],
            dataset=options.pop("dataset") or None,
            compute=compute,
            overrides=parse_overrides(options.pop("overrides")),
            **paths,
            **options,
        )
        (job,) = plan(self._requests[run])
        require(len(job.corruptions) < 2, "a run takes one corruption and one severity")
        clean = job.record.protocol.key
        return {
            "protocol": job.corruptions[0].key(clean) if job.corruptions else clean,
            "device": compute.device.type,
        }

    def record(self, run: int, seed: int) -> dict[str, Any]:
        """Seed 0 stands for the run in memory and in time."""
        (job,) = plan(replace(self._requests[run], seeds=[seed]))
        results = self._folder / str(run)
        (record,) = carry_out(job, results, [] if seed else [measure_memory])
        if not seed:
            weights = job.weights or [results / name for name in record.run.weights]
            self._job(run).write_bytes(pickle.dumps(replace(job, weights=weights)))
        return {"path": str(results / store.place_of(record))}

    def load(self, run: int) -> dict[str, Any]:
        job: Job = pickle.loads(self._job(run).read_bytes())
        job.compute.configure()
        self._subject = Subject(job, job.config.probe.repeats)
        return {"samples": len(self._subject.samples)}

    def time(self, sample: int, calls: int) -> dict[str, Any]:
        answer = {"calls": [timed(self._subject, sample) for _ in range(calls)]}
        if torch.get_num_threads() > 1:
            _settle()
        return answer

    def imports(self) -> dict[str, Any]:
        files = (getattr(m, "__dict__", {}).get("__file__") for m in list(sys.modules.values()))
        return {"files": [os.path.realpath(file) for file in files if isinstance(file, str)]}

    def _job(self, run: int) -> Path:
        return self._folder / f"job-{run}"


def _settle() -> None:
    """Wait until our threads stop spinning, as they would through the other version's turn."""
    for _ in range(MOST_NAPS):
        before = process_time()
        sleep(NAP_S)
        if process_time() - before < NAP_S / 4:
            return


def main(folder: Path) -> None:
    """Serve until the input ends. Whatever a method prints goes to standard error."""
    answers, side = os.fdopen(os.dup(1), "w"), Side(folder)
    os.dup2(2, 1)
    for command, arguments in map(json.loads, sys.stdin):
        try:
            answer = getattr(side, command)(**arguments)
        except Exception as error:  # whatever a method raises fails its run
            answer = {"error": str(error) if isinstance(error, UsageError) else cause_of(error)}
        print(json.dumps(answer), file=answers, flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
