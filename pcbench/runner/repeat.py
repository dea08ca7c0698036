"""`run --from RECORD`: planning a recorded run again."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from pcbench.errors import UsageError, require
from pcbench.records import store
from pcbench.records.profiles import is_profile
from pcbench.runner.device import choose
from pcbench.runner.job import Job
from pcbench.runner.plan import Request, plan
from pcbench.terminal import say


def plan_again(
    path: Path,
    seeds: Sequence[int] | None,
    device: str | None,
    threads: int | None,
    paths: Mapping[str, Path],
) -> list[Job]:
    """Records hold no paths, so `paths` gives the data root and the checkpoint again."""
    old = store.load(path)
    require(not is_profile(old), f"{path} records a profile; repeat it with `pcbench profile`")
    if old.hardware is None or old.seed is None:
        raise UsageError(f"{path} records scored predictions, not a run")
    require(
        bool(old.run.checkpoint) == ("checkpoint" in paths),
        f"{path} evaluated a checkpoint; give it again with --checkpoint"
        if old.run.checkpoint
        else f"{path} records training; drop --checkpoint",
    )
    hardware = old.hardware
    request = Request(
        task=old.task,
        methods=[old.run.source],
        compute=choose(device or hardware.device, hardware.precision, threads or hardware.threads),
        seeds=[old.seed] if seeds is None else seeds,
        dataset=old.run.benchmark,
        subset=old.protocol.subset,
        preset=old.preset,
        split=old.protocol.split,
        overrides=old.config,
        data_root=paths.get("data_root"),
        checkpoint=paths.get("checkpoint"),
        export=paths.get("export"),
    )
    jobs = plan(request)
    new = jobs[0].record
    require(new.protocol.data == old.protocol.data, f"this is not the data that {path} was run on")
    require(new.run.checkpoint == old.run.checkpoint, f"this is not the checkpoint of {path}")
    if old.run.key not in (new.run.key, *(own.key(new.run.key) for own in jobs[0].corruptions)):
        say(f"{old.method} or its metric has changed since; the new run gets a row of its own")
    return jobs
