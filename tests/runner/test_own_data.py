"""A starter method on a folder, for every task: run, export, score and predict."""

from pathlib import Path

import folders
import laspy
import numpy as np
import pytest
from folders import UTM, save, street

import pcbench
from pcbench.catalog.tasks import all_tasks
from pcbench.data.box_files import read_boxes

RUN = "--dataset folder --data-root data --preset smoke --json probe.repeats=0"


def trained(cli, task, method, *options):
    (record,) = cli("run", task, "--method", method, RUN, *options).json
    assert record["status"] == "ok", record["error"]
    return record, Path("results", *record["run"]["weights"])


@pytest.mark.parametrize("task", all_tasks())
def test_a_new_method_runs_on_a_folder_and_predicts_in_its_coordinates(cli, task):
    files = folders.write(task)
    assert cli("new method my-net --task", task).status == 0
    record, weights = trained(cli, task, "my-net.yaml", "--export exported")
    assert record["method"] == "my-net" and record["protocol"]["held_out"]
    if task != "compression":  # whose decoded clouds are scored as loose files
        score = "--dataset folder --truth data --split test --predictions exported --json"
        assert cli("score", task, score).json["metrics"] == pytest.approx(record["metrics"])
    before = [file.read_bytes() for file in files]
    command = f"predict {task} --method my-net.yaml --checkpoint {weights} --out out --json"
    (row,) = cli(command, *files).json
    assert before == [file.read_bytes() for file in files]
    assert cli(command, *files).refused("nothing is overwritten")
    given, last = pcbench.read_cloud(files[0]), row["outputs"][-1]
    if task == "classification":
        assert Path(last).read_text().splitlines() == ["file,label", f"{files[0]},{row['result']}"]
    elif task == "detection":
        centres = read_boxes(Path(row["outputs"][0]), scored=True).geometry[:, :3]
        assert len(centres) and np.abs(centres - UTM).max() < 30
    elif task == "completion":
        assert np.abs(pcbench.read_cloud(last).xyz - UTM).max() < 40
    elif task == "compression":
        rows = [
            np.unique((c.xyz - UTM).round(5), axis=0) for c in (given, pcbench.read_cloud(last))
        ]
        assert np.array_equal(*rows)
    else:
        written = pcbench.read_cloud(last)
        assert (
            np.array_equal(written.xyz, given.xyz) and written.fields.keys() > given.fields.keys()
        )
    assert (
        cli(
            "view", files[0] if task in ("classification", "detection") else last, "--out a.png"
        ).status
        == 0
    )


def test_predictions_keep_a_files_header_fields_and_rows(cli):
    folders.write("segmentation")
    record, weights = trained(cli, "segmentation", "per-point", "protocol.train_samples=400")
    assert record["metrics"]["iou/building"] > 60
    xyz, labels, _ = street(9)
    strength = np.arange(len(xyz)) % 900
    holed = np.where(np.arange(len(xyz))[:, None] == 3, np.nan, xyz + UTM)
    save("a.laz", xyz + UTM, classification=labels, intensity=strength)
    save("b.ply", holed, intensity=strength.astype("u2"), scalar_prediction=labels)
    save("c.csv", holed, Intensity=strength)
    command = f"predict segmentation --method per-point --checkpoint {weights} --out"
    assert cli(command, ". a.laz").refused("nothing is overwritten")
    assert "1 rows hold NaN" in cli(command, "out a.laz b.ply c.csv").err
    old, new = laspy.read("a.laz"), laspy.read("out/a.laz")
    assert all(np.array_equal(old[name], new[name]) for name in old.point_format.dimension_names)
    assert (*new.header.scales, *new.header.offsets) == (*old.header.scales, *old.header.offsets)
    assert new.header.vlrs.get("WktCoordinateSystemVlr")[0].string == folders.WKT
    assert np.mean(new.prediction == labels) > 0.9
    for name, field in (("out/b.ply", "scalar_prediction_2"), ("out/c.csv", "prediction")):
        cloud = pcbench.read_cloud(name)
        assert cloud.dropped == 1 and np.array_equal(cloud.xyz, np.delete(holed, 3, 0))
        assert np.mean(cloud.fields[field] == np.delete(labels, 3)) > 0.9
    save("dim.ply", xyz, intensity=strength / 900.5)
    save("bare.ply", xyz)
    assert cli(command, "out dim.ply").refused("dim.ply", "0 to 1023 is expected")
    assert cli(command, "out bare.ply").refused("bare.ply", "has no intensity")

    Path("other/test").mkdir(parents=True)
    again = (
        f"run segmentation --method per-point --checkpoint {weights} --dataset folder --data-root"
    )
    seen = next(p for p in Path("data").iterdir() if p.stem not in record["protocol"]["held_out"])
    Path("other/test/renamed.las").write_bytes(seen.read_bytes())
    assert cli(again, "other").refused("was trained on test samples", "renamed")


def test_a_method_that_learns_nothing_predicts_without_a_checkpoint(cli):
    source, target = folders.write("scene-flow")
    assert cli("predict scene-flow --method flownet3d --out out", source, target).refused("weights")
    save("next.ply", pcbench.read_cloud(source).xyz + np.array([0, 0.01, 0.02]))
    pcbench.predict(
        "scene-flow", "nearest-neighbour", [source, "next.ply"], out="out", preset="paper"
    )
    fields = pcbench.read_cloud("out/source.ply").fields
    flow = [np.median(fields[f"scalar_flow_{axis}"]) for axis in "xyz"]
    assert flow == pytest.approx([0, 0.01, 0.02], abs=1e-4)


def test_inputs_of_one_name_get_outputs_of_their_own_inside_the_folder():
    files = [save(name, street(0)[0]) for name in ("a.ply", "a.npy")]
    rows = pcbench.predict("completion", "copy-input", files, out="out")
    assert (
        len({path for row in rows for path in row["outputs"]}) == len([*Path("out").iterdir()]) == 2
    )


def test_new_overwrites_nothing(cli):
    Path("mine.py").write_text("kept")
    assert cli("new method mine --task detection").refused("mine.py exists")
    assert cli("new method pointnet --task detection").refused("taken")
    assert cli("new method ../x --task detection").refused("cannot be a name")
