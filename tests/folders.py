"""Small folders of a user's own files, one for each task, in survey coordinates."""

from pathlib import Path

import laspy
import numpy as np

from pcbench.data.formats import ply
from pcbench.types import Cloud

UTM = np.array([500_000.0, 5_400_000.0, 310.0])
WKT = 'PROJCS["ETRS89 / UTM zone 32N",AUTHORITY["EPSG","25832"]]'


def save(path, xyz, **fields):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".ply":
        ply.write(path, Cloud(xyz, fields))
    elif path.suffix in (".las", ".laz"):
        header = laspy.LasHeader(point_format=7, version="1.4")
        header.scales, header.offsets = [0.001] * 3, UTM
        header.vlrs.append(laspy.vlrs.known.WktCoordinateSystemVlr(WKT))
        data = laspy.LasData(header)
        data.x, data.y, data.z = xyz.T
        for name, values in fields.items():
            data[name] = values
        data.write(path)
    elif path.suffix == ".npy":
        np.save(path, np.column_stack([xyz, *fields.values()]))
    else:
        table, header = np.column_stack([xyz, *fields.values()]), ",".join([*"xyz", *fields])
        np.savetxt(path, table, "%.17g", ",", header=header, comments="")
    return path


def street(seed, count=1500):
    """Flat ground (2) and a block (6), about the origin; and the block's box."""
    rng = np.random.default_rng(seed)
    box = np.array([*rng.uniform(-6, 6, 2), 1, 4, 2, 2, 0])
    ground = rng.uniform(-10, 10, (count, 3)) * [1, 1, 0.002]
    block = box[:3] + rng.uniform(-0.5, 0.5, (count // 3, 3)) * box[3:6]
    labels = np.repeat([2, 6], [count, count // 3]).astype(np.uint8)
    return np.vstack([ground, block]).round(3), labels, box


def classification(root):
    rng = np.random.default_rng(0)
    for name, stretch in (("Flat things", [1, 1, 0.1]), ("tall", [0.2, 0.2, 1])):
        for number, suffix in enumerate((".ply", ".csv", ".npy", ".las", ".ply")):
            save(root / name / f"{number}{suffix}", UTM + rng.normal(size=(200, 3)) * stretch)
    return [root / "tall/0.ply"]


def segmentation(root):
    for seed in range(5):
        xyz, labels, _ = street(seed)
        labels[:10] = 0
        strength = np.random.default_rng(seed).integers(900, size=len(xyz))
        save(root / f"tile{seed}.las", xyz + UTM, classification=labels, intensity=strength)
    return [root / "tile0.las"]


def detection(root):
    (root / "labels").mkdir(parents=True)
    for seed in range(5):
        xyz, _, box = street(seed)
        save(root / f"points/{seed}.ply", xyz + UTM)
        row = " ".join(map(str, box + np.pad(UTM, (0, 4))))
        (root / f"labels/{seed}.txt").write_text(f"{row} Shed\n")
    return [root / "points/0.ply"]


def scene_flow(root):
    for seed in range(5):
        xyz, labels, _ = street(seed)
        flow = (labels == 6)[:, None] * [0.3, 0, 0]
        save(root / f"{seed}/source.ply", xyz + UTM)
        save(root / f"{seed}/target.ply", (xyz + flow)[::-1] + UTM)
        save(root / f"{seed}/flow.npy", flow)
    return [root / "0/source.ply", root / "0/target.ply"]


def completion(root):
    for seed in range(5):
        xyz = np.random.default_rng(seed).normal(size=(300, 3)) * 5
        save(root / f"complete/{seed}.ply", xyz + UTM)
        for axis in range(2):
            save(root / f"partial/{seed}/{axis}.ply", xyz[xyz[:, axis] > 0] + UTM)
    return [root / "partial/0/0.ply"]


def compression(root):
    for seed in range(3):
        save(root / f"{seed}.las", street(seed)[0] + UTM)
    return [root / "0.las"]


def write(task, root="data"):
    """Write a task's folder, and return files to predict for."""
    return globals()[task.replace("-", "_")](Path(root))
