"""ModelNet (Wu et al. 2015) in its three layouts: HDF5, resampled text and OFF meshes."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path, PureWindowsPath

import numpy as np

from pcbench.data.dataset import Dataset, Split
from pcbench.data.formats import refuse_web_page
from pcbench.data.formats.off import read_mesh
from pcbench.data.formats.text import content_lines, read_columns
from pcbench.data.meshes import sample_surface
from pcbench.data.shapes import Shape, cached_shapes, hdf5_shapes
from pcbench.data.transforms import rng_for, sample_rows, unit_sphere
from pcbench.errors import blaming, require, unknown
from pcbench.files import read_text
from pcbench.terminal import tracked
from pcbench.types import Cloud

# A mesh becomes what the HDF5 release holds: the farthest 2,048 of 10,000 surface points.
SURFACE_POINTS, KEPT_POINTS = 10_000, 2048


class ModelNet(Dataset):
    """Shapes are named as their files are (`chair_0890`); classes are matched by name."""

    def holds(self, split: str) -> bool:
        lists = self._hdf5_list(split), self._text_list(split)
        return any(path.is_file() for path in lists) or bool(self._meshes(split))

    def split(self, name: str) -> Split:
        if self._hdf5_list(name).is_file():
            return self._hdf5_split(name)
        if self._text_list(name).is_file():
            ids = _names(self._text_list(name))
            folders = [shape.rpartition("_")[0] for shape in ids]
            files = [self.root / f / f"{shape}.txt" for f, shape in zip(folders, ids, strict=True)]
            return self._file_split(files, folders, _text_shape)
        files = self._meshes(name)
        return self._file_split(files, [file.parts[-3] for file in files], _mesh_shape)

    def _hdf5_list(self, split: str) -> Path:
        return self.root / f"{split}_files.txt"

    def _text_list(self, split: str) -> Path:
        return self.root / f"modelnet{len(self.classes)}_{split}.txt"

    def _meshes(self, split: str) -> list[Path]:
        files = self.root.glob(f"*/{split}/*.[oO][fF][fF]")
        return sorted(file for file in files if not file.name.startswith("."))

    def _label(self, name: str, source: Path) -> int:
        known = [own.lower() for own in self.classes]
        with blaming(source):
            if name.lower() not in known:
                raise unknown(f"class (for a benchmark of {len(known)})", name, self.classes)
        return known.index(name.lower())

    def _hdf5_split(self, split: str) -> Split:
        names = self.root / "shape_names.txt"
        labels = [self._label(name, names) for name in _names(names)]
        # The lists hold paths from their authors' machines.
        files = [self.root / PureWindowsPath(line).name for line in _names(self._hdf5_list(split))]
        id_files = [f.with_name(re.sub(r"(\d+)\.h5$", r"_\1_id2file.json", f.name)) for f in files]
        id_files = [path for path in id_files if path.suffix == ".json" and path.is_file()]

        def shapes() -> Iterator[Shape]:
            for i, file in enumerate(files):
                ids = _ids(id_files[i]) if len(id_files) == len(files) else []
                yield from hdf5_shapes(file, labels, ids)

        return cached_shapes(shapes(), files + id_files, labels)

    def _file_split(
        self, files: Sequence[Path], classes: Sequence[str], parse: Callable[[Path], Cloud]
    ) -> Split:
        labels = [self._label(name, file) for name, file in zip(classes, files, strict=True)]

        def shapes() -> Iterator[Shape]:
            for file, label in zip(tracked(files, "reading shapes"), labels, strict=True):
                with blaming(file):
                    refuse_web_page(file)
                    cloud = parse(file)
                yield Shape(file.stem, cloud, label, file)

        return cached_shapes(shapes(), files, labels)


def _names(path: Path) -> list[str]:
    with blaming(path):
        return [line.strip() for line in content_lines(read_text(path).splitlines())[0]]


def _ids(path: Path) -> list[str]:
    with blaming(path, TypeError):
        return [PureWindowsPath(name).stem for name in json.loads(read_text(path))]


def _text_shape(path: Path) -> Cloud:
    """These files are y-up already, but not centred."""
    table = np.column_stack(list(read_columns(path).values()))
    require(table.shape[1] in (3, 6), f"has {table.shape[1]} columns, not xyz or xyz and normals")
    return Cloud(table[:, :3], {"normals": table[:, 3:]} if table.shape[1] == 6 else {})


def _mesh_shape(path: Path) -> Cloud:
    """Meshes are z-up; the point releases exchange y and z."""
    vertices, triangles = read_mesh(path)
    rng = rng_for(path.stem)
    surface = sample_surface(vertices.xyz[triangles], SURFACE_POINTS, rng)
    kept = surface.take(sample_rows(unit_sphere(surface.xyz), KEPT_POINTS, "fps", rng))
    y_up = np.array([0, 2, 1])
    return Cloud(kept.xyz[:, y_up], {"normals": kept.fields["normals"][:, y_up]})
