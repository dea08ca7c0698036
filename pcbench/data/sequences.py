"""The scans before a scan of a KITTI odometry sequence, moved into its frame by the poses."""

from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from pcbench.data.dataset import stamp
from pcbench.data.formats.text import read_columns
from pcbench.data.scans import matrix_in, read_scan
from pcbench.errors import blaming, require
from pcbench.files import read_text
from pcbench.types import Array, Cloud

# The input that brings these scans' points. Its channel says how many scans ago each was seen.
EARLIER = "earlier"
EARLIER_SCANS = 2


@dataclass(frozen=True, eq=False)
class Scan(Cloud):
    """The scan in `sequences/NN/velodyne/<number>.bin`. `earlier` is None until it is read."""

    file: Path | None = None
    earlier: tuple[Cloud, ...] | None = None  # newest first


def pose_files(scan: Path) -> tuple[Path, Path]:
    """The camera's poses in the scan's sequence, and the calibration."""
    return scan.parents[1] / "poses.txt", scan.parents[1] / "calib.txt"


def earlier_of(scan: Path) -> list[tuple[Path, Array]]:
    """The files of the scans before it, each with the `(4, 4)` motion into its frame.

    A sequence's first scan stands in for any before its start.
    """
    name, files = scan.stem, pose_files(scan)
    require(name.isdecimal(), f"{scan}: its name is not its number in the sequence")
    numbers = [max(0, int(name) - age) for age in range(1, EARLIER_SCANS + 1)]
    scans = [scan.with_stem(f"{number:0{len(name)}}") for number in numbers]
    for file in (*files, *scans):
        require(file.is_file(), f"{file}: is missing, and the input '{EARLIER}' needs it")
    poses, now = _lidar_poses(*files, stamp(files)), int(name)
    require(now < len(poses), f"{files[0]}: holds {len(poses):,} poses, and none for scan {name}")
    motions = np.linalg.solve(poses[now], poses[numbers]).astype(np.float32)
    return list(zip(scans, motions, strict=True))


def with_earlier(scan: Scan) -> Scan:
    """The scan with those before it."""
    if scan.earlier is not None:
        return scan
    assert scan.file
    clouds = ((read_scan(file), motion) for file, motion in earlier_of(scan.file))
    earlier = (Cloud(c.xyz @ motion[:3, :3].T + motion[:3, 3], c.fields) for c, motion in clouds)
    return replace(scan, earlier=tuple(earlier))


@lru_cache(32)
def _lidar_poses(poses: Path, calibration: Path, _state: str) -> Array:
    """`(N, 4, 4)`, from each scan's frame to the sequence's."""
    to_camera = np.eye(4)
    with blaming(calibration):
        to_camera[:3] = matrix_in(read_text(calibration), "Tr", 4)
        _require_rigid(to_camera)
    with blaming(poses):
        table = np.column_stack(list(read_columns(poses).values()))
        require(table.shape[1] == 12, f"its rows hold {table.shape[1]} numbers, not 12")
        cameras = np.tile(np.eye(4), (len(table), 1, 1))
        cameras[:, :3] = table.reshape(-1, 3, 4)
        _require_rigid(cameras)
    return cameras @ to_camera


def _require_rigid(motions: Array) -> None:
    turns = motions[..., :3, :3]
    rigid = np.isfinite(motions).all() and np.allclose(turns @ turns.mT, np.eye(3), atol=1e-2)
    require(rigid, "holds a matrix that is not a rotation and a shift")
