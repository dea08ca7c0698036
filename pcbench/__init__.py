"""Train, measure and compare point-cloud methods under one protocol.

Names are imported on first use, so that `import pcbench` loads neither torch nor NumPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pcbench import ops
    from pcbench.data.formats import read_cloud
    from pcbench.errors import UsageError
    from pcbench.gate.check import check
    from pcbench.records.external import score
    from pcbench.records.space import clean
    from pcbench.report.frame import compare
    from pcbench.runner.api import load_model, run
    from pcbench.runner.predict import predict
    from pcbench.runner.profile import profile
    from pcbench.sweeps.api import sweep
    from pcbench.types import Boxes, Cloud

__version__ = "0.1.0"
__all__ = [
    "Boxes",
    "Cloud",
    "UsageError",
    "check",
    "clean",
    "compare",
    "load_model",
    "ops",
    "predict",
    "profile",
    "read_cloud",
    "run",
    "score",
    "sweep",
]

_HOMES = {
    "Boxes": "types",
    "Cloud": "types",
    "UsageError": "errors",
    "check": "gate.check",
    "clean": "records.space",
    "compare": "report.frame",
    "load_model": "runner.api",
    "predict": "runner.predict",
    "profile": "runner.profile",
    "read_cloud": "data.formats",
    "run": "runner.api",
    "score": "records.external",
    "sweep": "sweeps.api",
}


def __getattr__(name: str) -> Any:
    if name == "ops":
        return import_module("pcbench.ops")
    if name in _HOMES:
        return getattr(import_module(f"pcbench.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'pcbench' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
