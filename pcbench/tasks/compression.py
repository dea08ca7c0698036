"""Compression: `encode(cloud) -> bytes`, and `decode(bytes) -> cloud` by another instance."""

import copy
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from pcbench.data.dataset import Split
from pcbench.errors import require
from pcbench.report.pictures import OBLIQUE, OVERHEAD, Panel, Strip
from pcbench.scoring.compression import Coded
from pcbench.tasks.config import Protocol
from pcbench.tasks.method import Criterion, Method, Plain
from pcbench.tasks.task import Lap, Task
from pcbench.types import Array, Cloud, Rng, Sample

MOST_RATES = 32


@dataclass(frozen=True, kw_only=True)
class CodecProtocol(Protocol):
    """A training sample is one cloud, from which a network draws a block, nodes or points."""

    scales: list[float]  # by which the octree codecs shrink the grid, one a rate point
    lidar: bool = False
    block: int = 64  # the side of a convolutional autoencoder's cubes
    points: int = 2048  # that a point-set autoencoder reads and returns

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.votes == 1, "compression has no voting: protocol.votes must be 1")
        require(self.block in (8, 16, 32, 64, 128), "protocol.block must be 8, 16, 32, 64 or 128")
        require(32 <= self.points <= 16_384, "protocol.points must be from 32 to 16,384")


class Codec(Method):
    """One rate point of a codec: `rate`, by default the highest of `rates`.

    What a rate stands for is the codec's affair, but a higher one takes more bits.
    """

    # Whether it needs a dense surface or one object, which a LiDAR scan is not.
    objects_only: ClassVar[bool] = False
    # What every table that shows it must say.
    note = ""

    def __init__(self, rates: Sequence[float] = (), rate: float | None = None) -> None:
        super().__init__()
        self.rates = sorted(set(rates))
        require(len(self.rates) <= MOST_RATES, f"a codec takes up to {MOST_RATES} rates")
        self.rate = max(self.rates, default=1) if rate is None else rate

    @property
    def lossless(self) -> bool:
        """Its claim, which decoding then checks."""
        return False

    def encode(self, cloud: Cloud) -> bytes:
        raise NotImplementedError("a codec needs encode(cloud) -> bytes")

    def decode(self, stream: bytes) -> Cloud:
        raise NotImplementedError("a codec needs decode(bytes) -> cloud")

    def prepare(self, xyz: Array, rng: Rng) -> Any:
        """What `loss` gets of one training cloud `(N, 3)`, in a list with those of the others."""
        return xyz

    def loss(self, inputs: list[Any], targets: None, criterion: Criterion) -> Any:
        raise NotImplementedError("a codec with parameters needs loss(inputs, targets, criterion)")


class _Plain(Plain, Codec):
    module: Any

    @property
    def lossless(self) -> bool:
        return bool(getattr(self.module, "lossless", False))

    def encode(self, cloud: Cloud) -> bytes:
        return self.module.encode(cloud)

    def decode(self, stream: bytes) -> Cloud:
        return self.module.decode(stream)


class Compression(Task[CodecProtocol, Codec]):
    """Clouds come as whole numbers on their benchmark's grid."""

    protocol_type = CodecProtocol
    method_type = Codec
    input_channels: ClassVar = {}
    harness_arguments = (*Task.harness_arguments, "scales", "lidar", "block", "rate")
    timed_samples = 4
    times_scoring = True
    size_settings = ()
    corruptible = False
    compilable = False  # a decoder must round exactly as its encoder did
    _pair: tuple[Codec, Codec] | None = None

    def obstacle(self, kind: type[nn.Module]) -> str | None:
        if not all(hasattr(kind, name) for name in ("encode", "decode")):
            return "a codec needs the methods encode(cloud) and decode(bytes)"
        if issubclass(kind, Codec) and kind.objects_only and self.protocol.lidar:
            return "it codes dense surfaces or single objects, not scans"
        return super().obstacle(kind)

    def arguments(self) -> dict[str, Any]:
        own = {name: getattr(self.protocol, name) for name in ("scales", "lidar", "block")}
        return super().arguments() | own | {"num_points": self.protocol.points}

    def variants(self, module: nn.Module) -> dict[str, dict[str, Any]]:
        rates = enumerate(sorted(getattr(module, "rates", ())), 1)
        return {f"r{number}": {"rate": rate} for number, rate in rates} or {"r1": {}}

    def adopt(self, module: nn.Module) -> Codec:
        return module if isinstance(module, Codec) else _Plain(module)

    def check(self, split: Split) -> dict[str, str]:
        return {}

    def input_size(self, inputs: Sequence[Cloud]) -> str:
        return f"{round(np.mean(list(map(len, inputs)))):,} points, at the highest rate, both ways"

    def batch(self, method: Codec, samples: Sequence[Sample], rng: Rng) -> tuple[Any, Any]:
        assert self.config.train
        clouds = [sample.input.xyz for sample in samples]
        if self.config.train.augment.mirror:
            level = np.arange(3) != "xyz".index(self.benchmark.up)
            clouds = [xyz * np.where(level, rng.choice((1, -1), 3), 1) for xyz in clouds]
        return [method.prepare(xyz - xyz.min(0), rng) for xyz in clouds], None

    def criterion(self, output: Any, targets: Any) -> Tensor:
        raise NotImplementedError("compression has no default loss")

    def predict(
        self, method: Codec, inputs: Sequence[Cloud], rngs: Sequence[Rng], lap: Lap
    ) -> list[Coded]:
        if not self._pair or self._pair[0] is not method:
            self._pair = method, copy.deepcopy(method)  # the decoder never sees a cloud
        coded = []
        for cloud in inputs:
            start = self._now()
            stream = method.encode(cloud)
            lap("encode")
            middle = self._now()
            if not isinstance(stream, bytes):
                raise ValueError(f"encode must return bytes, not {type(stream).__name__}")
            decoded = self._pair[1].decode(stream)
            lap("decode")
            times = {"encode_ms": middle - start, "decode_ms": self._now() - middle}
            if not isinstance(decoded, Cloud):
                raise ValueError(f"decode must return a Cloud, not {type(decoded).__name__}")
            coded.append(Coded(decoded.xyz, stream, times, method.lossless, method.note))
        return coded

    def resized(self, method: Codec, given: Cloud, points: int, rng: Rng) -> Cloud:
        """A part of the cloud, or copies of it side by side, so that it stays as dense."""
        xyz, copies = given.xyz, -(-points // len(given))
        side = int(np.ceil(np.cbrt(copies)))
        steps = np.indices((side,) * 3).reshape(3, -1).T[:copies] * (np.ptp(xyz, axis=0) + 1)
        tiled = (xyz[xyz[:, 0].argsort(kind="stable")] + steps[:, None]).reshape(-1, 3)
        return Cloud(tiled[:points].astype(xyz.dtype))

    def picture(self, sample: Sample, prediction: Coded) -> Strip:
        xyz, up = sample.input.xyz, self.benchmark.up
        rate = f"decoded from {8 * len(prediction.stream or b'') / len(xyz):.3g} bits a point"
        panels = [Panel("original", xyz), Panel(rate, prediction.xyz)]
        return Strip(panels, up, OVERHEAD if self.protocol.lidar else OBLIQUE)

    def _now(self) -> float:
        if self.device.type == "cuda":
            torch.cuda.synchronize()
        return 1000 * time.perf_counter()
