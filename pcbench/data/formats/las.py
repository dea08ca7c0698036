"""LAS and LAZ, through laspy."""

from pathlib import Path

import laspy
import lazrs
import numpy as np

from pcbench.data.formats import check_count, check_declared
from pcbench.errors import UsageError
from pcbench.types import Cloud


def read(path: Path) -> Cloud:
    """Read scaled float64 coordinates and every other dimension."""
    try:
        with laspy.open(path) as reader:
            header, declared = reader.header, reader.header.point_count
            check_declared(declared)
            if not header.are_points_compressed:  # laspy would return what there is
                room = path.stat().st_size - header.offset_to_point_data
                check_count(min(declared, max(0, room) // header.point_format.size), declared)
            data = reader.read()
    except (laspy.LaspyException, lazrs.LazrsError) as error:
        raise UsageError(f"is damaged or not a LAS file: {error}") from error
    check_count(len(data.points), declared)
    names = [name for name in data.point_format.dimension_names if name not in ("X", "Y", "Z")]
    return Cloud(np.array(data.xyz), {name: np.array(data[name]) for name in names})
