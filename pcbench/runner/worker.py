"""The entry point of a stage's process: `python -m pcbench.runner.worker FOLDER`."""

import gc
import os
import pickle
import sys
import threading
import traceback
from pathlib import Path

from pcbench import terminal
from pcbench.errors import users_frames
from pcbench.runner.process import DOING, FAILURE, OUT_OF_MEMORY, RESULT, WORK
from pcbench.runner.stopping import stop_on_signals
from pcbench.terminal import say


def main(folder: Path) -> None:
    """Run the stage that the parent left in `folder`, and leave the outcome there."""
    gc.disable()  # this imports torch, whose objects are all there to stay
    stage, job = pickle.loads((folder / WORK).read_bytes())
    gc.freeze()
    gc.enable()
    if not os.read(0, 1):  # the parent's word to begin
        return
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    terminal.on_progress = (folder / DOING).touch
    terminal.quiet = bool(job.turn is not None and int(os.environ["RANK"]))
    try:
        job.compute.configure()
        result = stage(job, (folder / DOING).write_text)
    except Exception as error:  # whatever a method raises becomes its record
        (folder / FAILURE).write_text(cause_of(error), encoding="utf-8")
    else:
        (folder / RESULT).write_bytes(pickle.dumps(result))


def cause_of(error: Exception) -> str:
    """One line that says what went wrong, and where."""
    import torch

    out_of_memory = isinstance(error, MemoryError | torch.OutOfMemoryError)
    if out_of_memory or any(s in str(error) for s in ("can't allocate memory", "out of memory")):
        return OUT_OF_MEMORY
    if os.environ.get("PCBENCH_DEBUG"):
        traceback.print_exception(error)
    elif own := users_frames(error):
        say(f"{type(error).__name__} in your code, most recent call last:{own}")
    frames = [f for f in traceback.extract_tb(error.__traceback__) if "/torch/" not in f.filename]
    place = f"{Path(frames[-1].filename).name}:{frames[-1].lineno}"
    return " ".join(
        [f"{type(error).__name__}: {error} ({place})", *getattr(error, "__notes__", ())]
    )


def _exit_with_parent() -> None:
    """The parent holds our standard input open for as long as it lives."""
    os.read(0, 1)
    os._exit(1)


if __name__ == "__main__":
    stop_on_signals()
    main(Path(sys.argv[1]))
    sys.stdout.flush()
    os._exit(0)  # unloading torch in good order takes a third of a second
