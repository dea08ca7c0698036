import json
import shutil
from dataclasses import replace
from pathlib import Path

import h5py
import numpy as np
import pytest
from scipy.spatial import KDTree

from pcbench import Cloud, UsageError
from pcbench.catalog.benchmarks import benchmarks_of, find_benchmark
from pcbench.catalog.data import Data, find_root
from pcbench.data.augment import Augmentation
from pcbench.data.generators.shapes import generate
from pcbench.data.meshes import sample_surface
from pcbench.data.transforms import normals_of, unit_sphere


def opened(dataset, root, subset=True):
    return Data(find_benchmark("classification", dataset), Path(root), subset)


def gap(a, b):
    return KDTree(b).query(a)[0].mean()


def test_three_layouts_agree_in_orientation_and_scale(samples):
    meshes = opened("modelnet10", samples / "ModelNet10").split("test")
    hdf5 = opened("modelnet10", samples / "modelnet10_ply_hdf5_1024", subset=False).split("test")
    text = opened("modelnet40", samples / "modelnet40_normal_resampled").split("test")
    assert (len(meshes), len(hdf5), len(text)) == (30, 908, 5)
    for sample in meshes:
        twin = hdf5.read(sample.id)
        assert twin.target == sample.target
        assert gap(twin.input.xyz, sample.input.xyz) < 0.08
    ours, theirs = meshes.read("monitor_0468").input.xyz, text.read("monitor_0468").input.xyz
    assert gap(theirs, ours) < 0.06 < gap(theirs, ours[:, [0, 2, 1]])
    for split in (meshes, hdf5, text):
        xyz = next(iter(split)).input.xyz
        assert np.abs(xyz.mean(axis=0)).max() < 1e-5
        assert np.linalg.norm(xyz, axis=1).max() == pytest.approx(1)


def test_a_glued_header_gives_the_same_shape(samples):
    glued = opened("modelnet40", samples / "ModelNet40").split("train").read("bathtub_0001")
    clean = opened("modelnet10", samples / "ModelNet10").split("train").read("bathtub_0001")
    np.testing.assert_array_equal(glued.input.xyz, clean.input.xyz)
    assert (glued.target, clean.target) == (1, 0)


def test_incomplete_or_foreign_data_is_refused(samples):
    root = samples / "modelnet40_subset_hdf5_1024"
    with pytest.raises(UsageError, match=r"198 samples; modelnet40 has 2,468.*--subset"):
        opened("modelnet40", root, subset=False).split("test")
    with pytest.raises(UsageError, match="airplane"):
        opened("modelnet10", root).split("test")
    with pytest.raises(UsageError, match="several data sets"):
        opened("modelnet40", samples)


def scanobjectnn(root, seed):
    for benchmark in benchmarks_of("classification").values():
        if benchmark.id.startswith("scanobjectnn"):
            folder = root / "h5_files" / benchmark.options["folder"]
            folder.mkdir(parents=True, exist_ok=True)
            for prefix in ("training", "test"):
                with h5py.File(folder / f"{prefix}_{benchmark.options['file']}", "w") as file:
                    file["data"], file["label"] = seed.random((3, 16, 3)), [0, 14, 2]
            yield benchmark.id


def test_each_scanobjectnn_variant_reads_its_own_files(tmp_path):
    ids = list(scanobjectnn(tmp_path, np.random.default_rng(0)))
    splits = [opened(name, tmp_path).split("test") for name in ids]
    assert len({split.fingerprint for split in splits}) == len(ids) == 6
    assert [sample.target for sample in splits[0]] == [0, 14, 2]
    with pytest.raises(UsageError, match="main_split_nobg"):
        opened("scanobjectnn-obj-only", tmp_path / "h5_files/main_split")


@pytest.fixture
def copied(tiny):
    shutil.copytree(find_root(find_benchmark("classification", tiny), None), "data")
    return Path("data")


def test_the_fingerprint_follows_content_not_place_or_order(tiny, copied):
    before = opened(tiny, copied).split("test")
    names = copied / "ply_data_test_0_id2file.json"
    names.write_text(json.dumps(json.loads(names.read_text())[::-1]))
    with h5py.File(copied / "ply_data_test0.h5", "r+") as file:
        for array in file.values():
            array[:] = array[:][::-1]
    after = opened(tiny, copied.rename("moved")).split("test")
    assert after.ids == before.ids[::-1] and after.fingerprint == before.fingerprint
    with h5py.File("moved/ply_data_test0.h5", "r+") as file:
        file["data"][0, 0, 0] += 0.5
    assert opened(tiny, "moved").split("test").fingerprint != before.fingerprint


@pytest.mark.parametrize(
    ("array", "value", "cause"), [("data", np.nan, "NaN"), ("label", 3, "outside 0..2")]
)
def test_bad_values_name_their_file(tiny, copied, array, value, cause):
    with h5py.File(copied / "ply_data_test0.h5", "r+") as file:
        file[array][4] = value
    with pytest.raises(UsageError, match=f"ply_data_test0.h5: .*{cause}"):
        opened(tiny, copied).split("test")


def test_missing_and_cut_files_are_named(tiny, copied):
    file = copied / "ply_data_test0.h5"
    file.write_bytes(file.read_bytes()[:5000])
    (copied / "ply_data_train0.h5").unlink()
    for split in ("train", "test"):
        with pytest.raises(UsageError, match=f"ply_data_{split}0.h5"):
            opened(tiny, copied).split(split)


def test_val_is_held_out_of_training_only_when_scored(tiny, copied):
    data = opened(tiny, copied)
    (tuning,), (final,) = data.parts("val", training=True), data.parts("test", training=True)
    assert (len(tuning.scored), len(tuning.train), len(final.train)) == (6, 54, 60)
    assert sorted(tuning.scored.ids + tuning.train.ids) == sorted(final.train.ids)


def test_training_on_test_samples_is_refused(tiny, copied):
    (copied / "train_files.txt").write_text("ply_data_test0.h5\n")
    with pytest.raises(UsageError, match="both trained on and scored"):
        opened(tiny, copied).parts("test", training=True)


def test_the_generator_is_seeded(tmp_path):
    benchmark = replace(find_benchmark("classification", None), splits={"train": 24, "test": 24})
    prints = set()
    for folder in (tmp_path / "a", tmp_path / "b"):
        folder.mkdir()
        generate(folder, benchmark.classes, benchmark.splits)
        split = Data(benchmark, folder, subset=False).split("test")
        prints.add(split.fingerprint)
    assert len(prints) == 1 and len(set(split.digests.values())) == 24


@pytest.mark.parametrize("size", [1, 3])
def test_a_degenerate_cloud_normalises_to_the_origin(size):
    assert not unit_sphere(np.full((size, 3), 0.1)).any()


def test_surfaces_are_sampled_by_area():
    small = np.array([[0.0, 0, 0], [1, 0, 0], [0, 1, 0]])
    xyz = sample_surface(
        np.array([small, 3 * small + [0, 0, 1]]), 9000, np.random.default_rng(0)
    ).xyz
    assert (xyz[:, 2] == 0).mean() == pytest.approx(0.1, abs=0.01)
    assert xyz[xyz[:, 2] == 1].mean(axis=0) == pytest.approx([1, 1, 1], abs=0.03)


def test_normals_are_estimated_and_follow_augmentation():
    rng = np.random.default_rng(0)
    sphere = rng.normal(size=(3000, 3))
    sphere /= np.linalg.norm(sphere, axis=1, keepdims=True)
    change = Augmentation(scale=[0.5, 2], per_axis=True, rotate=180, mirror=True)
    moved = change(Cloud(sphere, {"normals": sphere}), "y", rng)
    assert (normals_of(Cloud(moved.xyz)) * moved.fields["normals"]).sum(axis=1).min() > 0.95
