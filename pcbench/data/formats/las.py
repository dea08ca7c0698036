"""LAS and LAZ, through laspy."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from struct import error as StructError

import laspy
import lazrs
import numpy as np

from pcbench.data.formats import check_count, check_declared
from pcbench.errors import UsageError
from pcbench.types import Array, Cloud

# Plain rows are taken apart while they are in the cache; LAZ needs more to share among its threads.
PLAIN_ROWS, COMPRESSED_ROWS = 2**15, 2**20


def read(path: Path) -> Cloud:
    """Read scaled float64 coordinates and every other dimension."""
    with _opened(path) as reader:
        header, count = reader.header, reader.header.point_count
        blank = laspy.ScaleAwarePointRecord.zeros(1, header=header)
        names = [
            name for name in header.point_format.dimension_names if name not in ("X", "Y", "Z")
        ]
        kinds = {name: np.asarray(blank[name]) for name in names}
        fields = {name: np.empty((count, *v.shape[1:]), v.dtype) for name, v in kinds.items()}
        xyz, done = np.empty((count, 3)), 0
        size = COMPRESSED_ROWS if header.are_points_compressed else PLAIN_ROWS
        for points in reader.chunk_iterator(size):
            rows, done = slice(done, done + len(points)), done + len(points)
            for axis, name in enumerate("XYZ"):
                scaled = points.array[name] * header.scales[axis]
                np.add(scaled, header.offsets[axis], out=xyz[rows, axis])
            for name, values in fields.items():
                values[rows] = points[name]
    check_count(done, count)
    return Cloud(xyz, fields)


def copy_with(source: Path, added: Mapping[str, Array], target: Path) -> None:
    """Write a file's own points, header and records again, with these extra dimensions."""
    with _opened(source) as reader:
        data = reader.read()
    for records in filter(None, (data.header.vlrs, data.header.evlrs)):
        records[:] = [own for own in records if own.user_id != "copc"]  # an index of its old bytes
    data.add_extra_dims([laspy.ExtraBytesParams(name, own.dtype) for name, own in added.items()])
    for name, values in added.items():
        data[name] = values
    with target.open("wb") as file:
        data.write(file, do_compress=source.suffix.lower() == ".laz")


@contextmanager
def _opened(path: Path) -> Iterator[laspy.LasReader]:
    try:
        with laspy.open(path, read_evlrs=False) as reader:
            header, declared = reader.header, reader.header.point_count
            check_declared(declared)
            if not header.are_points_compressed:  # laspy would return what there is
                room = path.stat().st_size - header.offset_to_point_data
                check_count(min(declared, max(0, room) // header.point_format.size), declared)
            yield reader
    except (laspy.LaspyException, lazrs.LazrsError, StructError, MemoryError) as error:
        raise UsageError(f"is damaged or not a LAS file: {error}") from error
