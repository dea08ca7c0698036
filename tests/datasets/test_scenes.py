import re
from pathlib import Path

import numpy as np
import pytest

from pcbench import UsageError
from pcbench.catalog.benchmarks import find_benchmark
from pcbench.catalog.data import Data
from pcbench.catalog.sources import load_code
from pcbench.data.formats import stream
from pcbench.data.generators import lidar
from pcbench.data.labels import IGNORED

ROWS = b"1.0 2.0 3.0 10 20 30\n2.5 2.0 3.0 185 187 182\n1.0 4.0 3.5 0 0 255\n"
ROOM = "Area_5/office_1/Annotations"


def write(name, content):
    path = Path("root", name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.tobytes())


def opened(dataset, subset=True, root="root"):
    return Data(find_benchmark("segmentation", dataset), Path(root), subset)


def test_streamed_numbers_are_exact_across_pieces(monkeypatch):
    monkeypatch.setattr(stream, "PIECE_BYTES", 500)
    values = np.random.default_rng(0).normal(size=(400, 3)) * [1, 1e3, 1e6]
    formats = ["%.3f %.0f\t%.6f", "%r %r %r", "%e,%e,%e", " %+.2f %.1f %.2f \r", "%.8f;%d;%d;\n"]
    lines = [formats[i % 5] % tuple(row) for i, row in enumerate(values.tolist())]
    write("a.txt", "\ufeff# a comment\n".encode() + "\n".join(lines).rstrip().encode())
    expected = [list(map(float, re.findall(r"[^\s,;]+", line))) for line in lines]
    assert np.concatenate(list(stream.stream_rows(Path("root/a.txt"), 3))).tolist() == expected


def test_a_room_is_its_annotations_in_name_order_at_the_origin():
    write(f"{ROOM}/wall_1.txt", ROWS)
    write(f"{ROOM}/stairs_1.txt", b"0 0 0 1 2 3")
    (part,) = opened("s3dis").parts("test", training=False)
    (room,) = part.scored
    assert (room.id, room.target.tolist()) == ("Area_5_office_1", [12, 2, 2, 2])
    assert room.input.xyz[2].tolist() == [2.5, 2, 3] and room.input.fields["colour"][2, 1] == 187
    assert part.notes == [f"{ROOM}/stairs_1.txt counts as clutter."]


@pytest.mark.parametrize(
    ("damage", "points", "note"),
    [((b"185 187", b"185\x00187"), 3, "read as a space"), ((b"187", b"1\x1087"), 2, "dropped")],
)
def test_stray_bytes_are_survived_and_reported(damage, points, note):
    write(f"{ROOM}/ceiling_1.txt", ROWS.replace(*damage))
    for _ in ("parsed", "cached"):
        (part,) = opened("s3dis").parts("test", training=False)
        assert len(next(iter(part.scored)).input) == points
        assert re.fullmatch(f"{ROOM}/ceiling_1.txt: line 2 .*{note}.*", *part.notes)
    assert Path("root", ROOM, "ceiling_1.txt").read_bytes() == ROWS.replace(*damage)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("wall_1.txt", ROWS[:-8], "wall_1.txt: line 3"),
        ("wall_1.txt", ROWS.replace(b"2.5", b"nan"), "line 2"),
        ("wall_1.txt", ROWS.replace(b"255", b"999"), "colours outside"),
        ("wall_1.txt", b"", "wall_1.txt: holds no rows"),
        ("piano_1.txt", ROWS, "unknown class 'piano'"),
        ("../office_1.txt", ROWS, "no Annotations"),
    ],
)
def test_a_damaged_room_is_an_error_not_a_gap(name, content, cause):
    write("Area_5/hall_1/Annotations/wall_1.txt", ROWS)
    write(f"{ROOM}/{name}", content)
    with pytest.raises(UsageError, match=cause):
        opened("s3dis").split("test")


def test_six_folds_each_hold_one_area_out():
    for area in range(1, 7):
        write(f"Area_{area}/office_1/Annotations/wall_1.txt", ROWS)
    parts = opened("s3dis-6fold").parts("test", training=True)
    assert [(len(p.train), p.scored.ids) for p in parts] == [
        (5, [f"Area_{a}_office_1"]) for a in range(1, 7)
    ]
    with pytest.raises(UsageError, match="1 samples; s3dis has 68"):
        opened("s3dis", subset=False).split("test")


SCAN = np.float32([[1, 2, 3, 0.5]] * 5)
WORDS = np.uint32([65546, 252 | 0xFFFF0000, 0, 99, 81])


def test_instance_bits_are_dropped_and_raw_ids_mapped():
    write("dataset/sequences/08/velodyne/000007.bin", SCAN)
    write("dataset/sequences/08/labels/000007.label", WORDS)
    (scan,) = opened("semantickitti").split("val")
    assert (scan.id, scan.target.tolist()) == ("08/000007", [0, 0, IGNORED, IGNORED, 18])


@pytest.mark.parametrize(
    ("scan", "words", "cause"),
    [
        (SCAN, WORDS[:4], "4 labels for 5 points"),
        (SCAN, WORDS + 400, "outside"),
        (SCAN * 255, WORDS, "from 0 to 1"),
        (SCAN.ravel()[:15], WORDS, "rows of 4 floats"),
        (np.float32([[9, 8, 7, 0.5, 0]] * 4), WORDS, "4 columns"),
        (SCAN * np.float32([np.nan, 1, 1, 1]), WORDS, "NaN"),
    ],
)
def test_a_bad_scan_is_named(scan, words, cause):
    write("sequences/08/velodyne/000000.bin", scan)
    write("sequences/08/labels/000000.label", words)
    with pytest.raises(UsageError, match=f"000000.*{cause}"):
        opened("semantickitti").split("val")


def test_a_missing_label_file_is_named():
    for frame in range(2):
        write(f"sequences/08/velodyne/00000{frame}.bin", SCAN)
    write("sequences/08/labels/000000.label", WORDS)
    with pytest.raises(UsageError, match="no labels: 08/000001"):
        opened("semantickitti").parts("val", training=False)


def test_semantic3d_keeps_survey_precision_and_ignores_zero():
    cloud = b"5000000.01 1 1 -900 1 2 3\n5000000.12 1 1 40 4 5 6\n"
    for name in (
        "bildstein_station1_xyz",
        "sg27_station1_rgb",
        "sg27_station10_rgb",
        "sg27_station10-reduced",
    ):
        write(f"{name}.txt", cloud)
    write("bildstein_station1_xyz.labels", b"0\n8\n")
    data = opened("semantic3d")
    (scan,) = data.split("val")
    assert scan.input.xyz[:, 0].tolist() == pytest.approx([0, 0.11])
    assert scan.target.tolist() == [IGNORED, 7] and scan.input.fields["colour"][1, 0] == 4
    assert [data.split(s).ids for s in ("train", "test")] == [
        ["sg27_station1_rgb"],
        ["sg27_station10-reduced"],
    ]
    write("bildstein_station1_xyz.labels", b"1\n")
    with pytest.raises(UsageError, match="1 labels for 2 points"):
        data.split("val")


def test_scannet_uses_the_official_split_and_classes():
    columns = [f"float {a}" for a in "xyz"] + [
        f"uchar {c}" for c in ("red", "green", "blue", "label")
    ]
    header = "ply\nformat ascii 1.0\nelement vertex 3\n" + "".join(
        f"property {c}\n" for c in columns
    )
    mesh = f"{header}end_header\n0 0 0 1 2 3 39\n1 0 0 1 2 3 13\n0 1 0 1 2 3 14\n".encode()
    for scene in ("scene0000_00", "scene0011_01"):
        for suffix in ("ply", "labels.ply"):
            write(f"scans/{scene}/{scene}_vh_clean_2.{suffix}", mesh)
    (part,) = opened("scannet").parts("val", training=True)
    assert (part.train.ids, part.scored.ids) == (["scene0000_00"], ["scene0011_01"])
    assert next(iter(part.scored)).target.tolist() == [19, IGNORED, 12]


def test_real_scenes(samples):
    kitti = opened("semantickitti", root=samples / "semantickitti")
    assert (len(kitti.split("train")), len(kitti.split("val"))) == (7, 5)
    (room,) = opened("s3dis", root=samples / "s3dis").split("test")
    stored = samples.parent / "evaluators/segmentation-s3dis-real/truth/Area_5_storage_3.npy"
    np.testing.assert_array_equal(room.target, np.load(stored))


@pytest.mark.parametrize("name", ["synthetic-rooms", "synthetic-drive"])
def test_generators_are_seeded_and_hold_every_class(name, tmp_path):
    benchmark, prints = find_benchmark("segmentation", name), set()
    for folder in (tmp_path / "a", tmp_path / "b"):
        folder.mkdir()
        load_code(benchmark.generator.code)(folder, benchmark.classes, {"test": 6})
        split = opened(name, root=folder).split("test")
        prints.add(split.fingerprint)
    assert len(prints) == 1
    assert set(np.concatenate([scene.target for scene in split])) == set(range(13))


@pytest.mark.parametrize("shape", ["box", "cylinder", "ellipsoid"])
def test_rays_end_on_the_surface_that_they_hit(shape):
    from pcbench.data.augment import turn

    solid = lidar.Solid(shape, np.array([-4.0, 7, 1]), np.array([4.0, 2, 1.5]), yaw=0.6)
    position, heading = np.array([1, 2, lidar.HEIGHT_M]), 2.5
    ranges, hits = lidar.cast([solid], position, heading)
    world = position + lidar.RAYS[hits == 0] @ turn(heading, "z") * ranges[hits == 0, None]
    x, y, z = np.abs((world - solid.centre) @ turn(-solid.yaw, "z") / (solid.size / 2)).T
    norms = {"box": np.max([x, y, z], 0), "cylinder": np.maximum(np.hypot(x, y), z)}
    assert len(x) > 300
    np.testing.assert_allclose(norms.get(shape, np.linalg.norm([x, y, z], axis=0)), 1)
