"""LAS and LAZ, through laspy."""

import struct
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import laspy
import lazrs
import numpy as np

from pcbench.data.formats import check_count, check_declared
from pcbench.errors import UsageError, require
from pcbench.types import Array, Cloud

# Plain rows are taken apart while they are in the cache; LAZ needs more to share among its threads.
PLAIN_ROWS, COMPRESSED_ROWS = 2**15, 2**20
RECORD_BYTES, EXTENDED_RECORD_BYTES, MOST_CHUNK_POINTS = 54, 60, 2**24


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
    size = path.stat().st_size
    try:
        with path.open("rb") as file:
            _check_records(file, size)
        with laspy.open(path, read_evlrs=False) as reader, path.open("rb") as file:
            header, declared = reader.header, reader.header.point_count
            check_declared(declared)
            _check_extended_records(file, header, size)
            if not header.are_points_compressed:  # laspy would return what there is
                room = size - header.offset_to_point_data
                check_count(min(declared, max(0, room) // header.point_format.size), declared)
            elif declared:
                _check_chunks(file, header, size)
            yield reader
    except (laspy.LaspyException, lazrs.LazrsError, struct.error, MemoryError) as error:
        raise UsageError(f"is damaged, cut short or not a LAS file: {error}") from error


def _check_records(file: BinaryIO, size: int) -> None:
    """laspy would go on reading as many records as a damaged header names."""
    require(file.read(4) == b"LASF", "is not a LAS file")
    start, records = _numbers(file, 96, "<II")
    require(RECORD_BYTES * records <= start <= size, "is cut short, or its header is damaged")


def _check_extended_records(file: BinaryIO, header: laspy.LasHeader, size: int) -> None:
    """They follow the points, and may hold the coordinate system."""
    end = header.start_of_first_evlr
    for _ in range(header.number_of_evlrs):
        end += EXTENDED_RECORD_BYTES
        end += _numbers(file, end - 40, "<Q")[0] if end <= size else 0
        require(end <= size, "is cut short in the records after its points")


def _check_chunks(file: BinaryIO, header: laspy.LasHeader, size: int) -> None:
    """lazrs allocates what the table of chunks says, and aborts the process if it cannot."""
    damaged = "is cut short, or its table of compressed chunks is damaged"
    (table,) = _numbers(file, header.offset_to_point_data, "<q")
    (table,) = _numbers(file, size - 8, "<q") if table == -1 else (table,)
    require(0 <= table <= size - 8, damaged)
    require(_numbers(file, table + 4, "<I")[0] * header.point_format.size <= size, damaged)
    file.seek(header.offset_to_point_data)
    described = header.vlrs[header.vlrs.index("LasZipVlr")].record_data
    layout = lazrs.LazVlr(described)
    require(layout.item_size() == header.point_format.size, "its compression record is damaged")
    chunks = lazrs.read_chunk_table(file, layout)
    most = max(header.point_count, MOST_CHUNK_POINTS)
    require(sum(length for _, length in chunks) <= size, damaged)
    require(all(points <= most for points, _ in chunks), damaged)
    check_count(min(sum(points for points, _ in chunks), header.point_count), header.point_count)


def _numbers(file: BinaryIO, position: int, layout: str) -> tuple[int, ...]:
    file.seek(position)
    return struct.unpack(layout, file.read(struct.calcsize(layout)))
