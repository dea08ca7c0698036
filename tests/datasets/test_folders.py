"""What `--dataset folder` makes of a user's files."""

import shutil
from pathlib import Path

import folders
import numpy as np
import pytest
from folders import UTM, save, street

from pcbench import UsageError
from pcbench.catalog.benchmarks import find_benchmark
from pcbench.catalog.data import Data
from pcbench.catalog.folders import adapted
from pcbench.data.box_files import read_boxes
from pcbench.data.labels import IGNORED


def opened(task="segmentation", settings=None):
    if settings is not None:
        Path("data/dataset.yaml").write_text(settings)
    benchmark = adapted(find_benchmark(task, "folder"), Path("data").absolute())
    return Data(benchmark, Path("data").absolute(), subset=False)


def everything(data):
    return {sample.id: sample for split in data.benchmark.splits for sample in data.split(split)}


def tiles(*names, **fields):
    for seed, name in enumerate(names):
        xyz, labels, _ = street(seed, 300)
        save(f"data/{name}", xyz + UTM, **(fields or {"label": labels}))


def test_las_tiles_keep_their_millimetres_and_take_the_standard_classes():
    folders.write("segmentation")
    data = opened()
    assert (data.benchmark.classes, data.benchmark.fields) == (
        ["ground", "building"],
        ["intensity"],
    )
    sample, xyz = everything(data)["tile3"], street(3)[0]
    assert np.ptp(sample.input.xyz - xyz, axis=0).max() < 1e-5
    assert (sample.target[:10] == IGNORED).all() and sample.target[-1] == 1
    assert 0.8 < sample.input.fields["intensity"].max() <= 1


def test_settings_name_merge_and_ignore_labels_and_give_units_and_the_vertical():
    for seed in range(2):
        xyz, kinds = street(seed, 300)[0], np.arange(400) % 4
        save(
            f"data/{seed}.npy", xyz[:, [0, 2, 1]] * [100, 100, -100], shade=kinds * 80.0, kind=kinds
        )
    settings = "columns: [x, y, z, intensity, kind]\nlabel: kind\nunits: cm\nup: y\nignore: 0\n"
    sample = everything(opened(settings=settings + "classes: {1: a, 2: b, 3: a}"))["1"]
    assert np.ptp(sample.input.xyz - xyz, axis=0).max() < 1e-5
    assert sample.target[:4].tolist() == [IGNORED, 0, 1, 0]
    with pytest.raises(UsageError, match=r"0\.npy: the label 3 is neither ignored"):
        opened(settings=settings + "classes: {1: a, 2: b}")
    with pytest.raises(UsageError, match="its fields are: column_3, column_4"):
        opened(settings="")


@pytest.mark.parametrize(
    ("cloud", "labels"),
    [
        ("{}.ply", "{}.labels"),
        ("{}.ply", "{}.txt"),
        ("clouds/{}.csv", "Labels/{}.txt"),
        ("{}/points.npy", "{}/labels.txt"),
        ("{}.csv", "{}_label.txt"),
    ],
)
def test_rows_that_are_not_finite_go_with_their_labels_and_are_counted(cloud, labels):
    for seed in range(2):
        xyz, own, _ = street(seed, 300)
        xyz[[0, 299], [0, 2]] = np.nan, np.inf
        save(f"data/{cloud.format(seed)}", xyz)
        (path := Path("data", labels.format(seed))).parent.mkdir(exist_ok=True)
        np.savetxt(path, own, "%d", header="Scan 7\n\nlabel" * seed, comments="")
    data = opened()
    sample = everything(data)["1"]
    assert sample.target.tolist() == [0] * 298 + [1] * 100 and len(sample.input) == 398
    assert "Rows dropped for NaN or infinite values: 4." in data.parts("test", True)[0].notes


def test_a_seeded_split_keeps_scenes_and_copies_together_and_follows_its_seed():
    tiles(*(f"site{site}/{tile}.ply" for site in range(10) for tile in "ab"))
    held = set()
    for seed in range(4):
        data = opened(settings=f"seed: {seed}")
        (part,) = data.parts("val", training=True)
        sites = [
            {i.split("/")[0] for i in own.ids}
            for own in (part.train, part.scored, data.split("test"))
        ]
        assert list(map(len, sites)) == [7, 1, 2] and sorted(sites[2]) == data.dataset.drawn
        held.add(frozenset(sites[2]))
    assert len(held) > 2
    shutil.copy("data/site1/a.ply", "data/site7/copy.ply")
    for seed in range(8):
        test = opened(settings=f"seed: {seed}\ntest_share: 0.5").split("test").ids
        assert len({name in test for name in ("site1/b", "site7/copy", "site7/b")}) == 1


def test_given_splits_are_kept_and_a_cloud_in_two_of_them_is_an_error():
    tiles("Train/a.ply", "Train/b.ply", "val/a.ply")
    assert (opened().benchmark.splits, opened().benchmark.split) == ({"train": 2, "val": 1}, "val")
    save("data/val/other.csv", street(1, 300)[0] + UTM, label=street(1, 300)[1])
    with pytest.raises(UsageError, match=r"same cloud .* 'Train/b', .* 'val/other'"):
        opened()
    shutil.rmtree("data")
    tiles("a.ply", "b.ply", "c.ply", "unused.ply")
    Path("data/train.txt").write_text("a\n\nB.ply\n")
    Path("data/test.txt").write_text("./c.ply\r\n")
    assert sorted(everything(opened())) == ["a", "b", "c"]
    Path("data/test.txt").write_text("c\na\n")
    with pytest.raises(UsageError, match="same cloud"):
        opened()


@pytest.mark.parametrize(
    ("names", "settings", "cause"),
    [
        (["a.ply", "train/b.ply"], "", "in none: a"),
        (["a.ply", "b.ply"], "lable: x", "did you mean label"),
        (["a.ply", "b.ply"], "label: kind", "no field 'kind'; its fields are: label"),
        (["a.ply", "b.ply"], "ignore: 2", "make 1 classes"),
        (["a.ply", "b.ply"], "units: yards", "units"),
        (["a.ply", "a.las"], "", "same name"),
        (["a.ply"], "exclude: a.*", "holds no point cloud"),
    ],
)
def test_a_folder_that_cannot_be_used_is_refused_with_the_cause(names, settings, cause):
    tiles(*names, **({"intensity": np.ones(400, int)} if "a.las" in names else {}))
    with pytest.raises(UsageError, match=cause):
        opened(settings=settings)


def test_colours_of_8_and_of_16_bits_are_never_mixed():
    for seed, top in enumerate((255, 65_535)):
        xyz, labels, _ = street(seed, 300)
        shades = dict.fromkeys(("red", "green", "blue"), np.linspace(0, top, 400).astype(int))
        save(f"data/{seed}.las", xyz + UTM, classification=labels, **shades)
    with pytest.raises(UsageError, match=r"0\.las: its colour runs from 0 to 255, but 0 to 65535"):
        opened()
    assert opened(settings="fields: {color: off}").benchmark.fields == []


def test_class_folders_are_split_each_on_its_own_and_meshes_give_surface_points():
    folders.write("classification")
    Path("data/tall/square.obj").write_text("v 0 0 0\nv 1 0 0\nv 1 0 4\nv 0 0 4\nf 1/1 2/1 -2 -1\n")
    data = opened("classification")
    assert data.benchmark.classes == ["Flat things", "tall"]
    assert sorted(sample.target for sample in data.split("test")) == [0, 1]
    xyz = everything(data)["tall/square"].input.xyz
    assert len(np.unique(xyz, axis=0)) == 4096 and np.ptp(xyz, axis=0).argsort().tolist() == [
        2,
        0,
        1,
    ]


def test_a_shapes_views_stay_in_one_split_and_in_its_frame():
    folders.write("completion")
    data = opened("completion")
    assert len({name.split("/")[0] for name in data.split("test").ids}) == 1
    for sample in everything(data).values():
        assert np.abs(sample.input.xyz[:, None] - sample.target.xyz).sum(2).min(1).max() < 1e-5
        assert 0.2 < np.abs(sample.target.xyz).max() < 0.7


def test_true_boxes_score_100_from_their_own_files(cli):
    folders.write("detection")
    Path("said").mkdir()
    for path in Path("data/labels").iterdir():
        Path("said", path.name).write_text(path.read_text().strip() + " 0.9")
    command = "score detection --dataset folder --truth data --predictions said --json"
    assert cli(command).json["metrics"]["lidar_ap"] == 100
    for path in Path("data/labels").iterdir():
        path.write_text("0 0 0 4 2 2 0 shed")
    assert cli(command).refused("5 of 5 boxes hold no point")


@pytest.mark.parametrize(
    "text",
    [
        "1 2 3.5 4 5 6 0.5 Car\n",
        "Car,1,2,3.5,4,5,6,0.5\r\n",
        "1 2 3,5 4,0 5,0 6 0,5 car",
        "x,y,z,l,w,h,yaw,note,class\n1, 2, 3.5, 4, 5, 6, 0.5,,car\n",
        "\ufeffBoxes of frame 7\n\n1;2;3,5;4;5;6;0,5;CAR\n;;;\n",
        "id\tLabel\tHeading (rad)\tdx\tdy\tdz\tZ\tY\tX\n9\tcar\t0.5\t4\t5\t6\t3.5\t2\t1\n",
    ],
)
def test_box_files_as_people_save_them(text):
    Path("a.txt").write_text(text)
    boxes = read_boxes(Path("a.txt"))
    assert (boxes.geometry.tolist(), boxes.names) == ([[1, 2, 3.5, 4, 5, 6, 0.5]], ["car"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 2 3 4 5 6 90 car", "radians"),
        ("1 2 3 4 5 6 car", "should hold"),
        ("0 1 2 3 4 5 6 0.5", "class comes eighth"),
        ("1 2 nan 4 5 6 0 car", "z is not a number"),
        ("Car" + " 0" * 14, "KITTI"),
        ("<html>", "no box"),
        (",2,3,4,5,6,0,car\n1,2,3,4,5,6,0,car", "line 1"),
    ],
)
def test_a_bad_box_file_is_refused(text, cause):
    Path("a.txt").write_text(text)
    with pytest.raises(UsageError, match=rf"a\.txt: .*{cause}"):
        read_boxes(Path("a.txt"))
