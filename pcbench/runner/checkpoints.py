"""Checkpoints: ours are safetensors with a description; published ones are read without pickle."""

import json
import pickle
import warnings
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import safetensors
import safetensors.torch
import torch
from torch import Tensor, nn

from pcbench.data.augment import Axis
from pcbench.data.formats import refuse_web_page
from pcbench.errors import UsageError, blaming, require
from pcbench.files import key_of, sha256, staged
from pcbench.nn.published import State
from pcbench.runner import old_checkpoints
from pcbench.schema import typed

FORMAT = 1
METADATA_KEY = "pcbench"
# Where training scripts nest the weights.
STATE_KEYS = ("model_state_dict", "state_dict", "model_state", "model", "base_model", "net")


@dataclass(frozen=True, kw_only=True)
class Description:
    """All that is needed to rebuild a trained model and to feed it as it was fed."""

    format: int = FORMAT
    task: str
    dataset: str
    method: str
    preset: str
    classes: list[str]
    arguments: dict[str, Any]  # from the harness
    model: dict[str, Any]
    inputs: list[str]
    protocol: dict[str, Any]
    trained_on: dict[str, str]  # the samples' digests, by id
    up: Axis | None = None  # the vertical of its inputs
    data: dict[str, Any] = field(default_factory=dict)  # the settings of the folder it learnt from


@dataclass(frozen=True)
class Checkpoint:
    """Weights, with their description if they are ours."""

    path: Path
    state: State
    description: Description | None


def save(module: nn.Module, description: Description, path: Path) -> None:
    """Write one of our checkpoints."""
    copy = {"device": "cpu", "copy": True, "memory_format": torch.contiguous_format}
    state = {name: tensor.to(**copy) for name, tensor in module.state_dict().items()}
    with staged(path) as scratch:
        metadata = {METADATA_KEY: json.dumps(asdict(description))}
        scratch.write_bytes(safetensors.torch.save(state, metadata))


def load(path: Path) -> Checkpoint:
    """Read a checkpoint of either kind. No code in the file is ever run.

    A folder stands for published weights that come in several files: each tensor's name then
    starts with its file's.
    """
    if path.is_dir():
        parts = {file.name: load(file).state for file in _weight_files(path)}
        joined = {
            f"{part}.{key}": value for part, own in parts.items() for key, value in own.items()
        }
        return Checkpoint(path, joined, None)
    with blaming(path, safetensors.SafetensorError):
        refuse_web_page(path)
        with path.open("rb") as file:
            start = file.read(64)
        require(start, "is empty")
        require(
            not start.startswith(b"version https://git-lfs"),
            "is a Git LFS pointer, not the checkpoint; run `git lfs pull`",
        )
        state, description = (
            _safetensors(path) if start[8:9] == b"{" else (_pickled(path, start), None)
        )
        broken = [name for name, tensor in state.items() if tensor.isnan().any()]
        require(not broken, f"holds NaN in {broken[:1]}")
    return Checkpoint(path, state, description)


def digest(path: Path) -> str:
    """The SHA-256 of a checkpoint file, or a key over those of a folder."""
    return key_of(list(map(sha256, _weight_files(path)))) if path.is_dir() else sha256(path)


def _weight_files(folder: Path) -> list[Path]:
    """lidar-bonnetal's weight files have no suffix, unlike the settings and logs beside them."""
    files = sorted(f for f in folder.glob("[!.]*") if f.is_file() and not f.suffix)
    require(files, f"{folder}: is a folder, and holds no weight files")
    return files


def _safetensors(path: Path) -> tuple[State, Description | None]:
    with safetensors.safe_open(path, "pt") as file:
        state = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        text = (file.metadata() or {}).get(METADATA_KEY)
    if text is None:
        return state, None
    document = json.loads(text)
    require(document.get("format") == FORMAT, "was written by a newer pcbench than this one")
    return state, typed(Description, document)


def _inert(name: str) -> type:
    """A class that swallows whatever it is built from."""

    def ignore(self: object, *_: object) -> None:
        pass

    return type(name, (), {"__init__": ignore, "__setstate__": ignore})


# Scripts save their best score as a NumPy scalar, or their options, beside the weights. We need
# neither, so stand-ins take their place and none of the named code runs.
_STAND_INS = [
    (_inert("Ignored"), name)
    for name in (
        "numpy.core.multiarray.scalar",
        "numpy._core.multiarray.scalar",
        "numpy.dtype",
        "argparse.Namespace",
    )
]


def _restricted(path: Path) -> Any:
    with torch.serialization.safe_globals(list(_STAND_INS)), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return torch.load(path, map_location="cpu", weights_only=True)


def _pickled(path: Path, start: bytes) -> State:
    read = old_checkpoints.read if start.startswith(old_checkpoints.START) else _restricted
    try:
        content = read(path)
    except pickle.UnpicklingError as error:
        raise UsageError(
            "is not a checkpoint of tensors and plain values, and pcbench runs no code from a "
            "file; save model.state_dict() instead"
        ) from error
    except Exception as error:  # torch has no one error for a damaged file
        raise UsageError("is damaged, cut short or not a PyTorch checkpoint") from error
    if isinstance(content, dict):
        content = next(
            (content[k] for k in STATE_KEYS if isinstance(content.get(k), dict)), content
        )
    tensors = isinstance(content, dict) and all(isinstance(v, Tensor) for v in content.values())
    require(tensors and content, f"holds no state dict, bare or under {', '.join(STATE_KEYS)}")
    if all(str(name).startswith("module.") for name in content):  # saved from DataParallel
        return {name.removeprefix("module."): tensor for name, tensor in content.items()}
    return content
