"""The user's files that an order needs, for a machine that shares no disk."""

import os
from collections.abc import Iterator, Mapping
from contextlib import chdir, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from pcbench.catalog.benchmarks import find_benchmark
from pcbench.catalog.cards import find_card
from pcbench.catalog.sources import file_in, is_yaml
from pcbench.files import staged
from pcbench.runner.models import Blueprint, local_sources
from pcbench.sweeps.orders import Order


@dataclass(frozen=True)
class Parcel:
    """Files by their paths below `root`: the method, a benchmark file, a checkpoint. Never data."""

    root: Path
    working: Path
    files: dict[str, bytes]

    @classmethod
    def of(cls, order: Order) -> Self:
        request, (method,) = order.request, order.request.methods
        paths = Blueprint(find_card(method, request.task), request.task).own_files()
        paths |= {Path(name) for name in (method, request.dataset or "") if is_yaml(name)}
        benchmark = find_benchmark(request.task, request.dataset)
        for code in (benchmark.loader, benchmark.generator.code if benchmark.generator else ""):
            if file := file_in(code):
                paths |= local_sources(Path(file), Path(file).parent)
        if checkpoint := request.checkpoint:
            paths |= {own for own in (checkpoint, *checkpoint.glob("*")) if own.is_file()}
        root = Path(os.path.commonpath([Path.cwd(), *paths]))
        return cls(
            root, Path.cwd(), {p.relative_to(root).as_posix(): p.read_bytes() for p in paths}
        )

    @contextmanager
    def opened(self, order: Order) -> Iterator[Order]:
        """The order, as it reads within a scratch copy of the files."""
        with TemporaryDirectory(prefix="pcbench-") as scratch:
            root, request = Path(scratch).resolve(), order.request

            def moved(path: Path) -> Path:
                return root / path.relative_to(self.root)

            def renamed(name: str) -> str:
                return (
                    name.replace(file, str(moved(Path(file))), 1)
                    if (file := file_in(name))
                    else name
                )

            unpack(self.files, root)
            moved(self.working).mkdir(parents=True, exist_ok=True)
            request = replace(
                request,
                methods=[renamed(request.methods[0])],
                dataset=request.dataset and renamed(request.dataset),
                checkpoint=request.checkpoint and moved(request.checkpoint),
            )
            with chdir(moved(self.working)):
                yield replace(order, request=request)


def unpack(files: Mapping[str, bytes], folder: Path) -> None:
    """Write each file whole, in their order."""
    for name, content in files.items():
        with staged(folder / name) as scratch:
            scratch.write_bytes(content)
