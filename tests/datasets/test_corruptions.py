from typing import get_args

import numpy as np
import pytest
from support import detection_job, planned

from pcbench.data.corruptions import Corruption, Damage, Kind
from pcbench.data.labels import IGNORED
from pcbench.kernels.boxes import points_in_boxes
from pcbench.types import Cloud

KINDS = get_args(Kind)


def cloud_of(count=2000):
    xyz = np.random.default_rng(0).normal(size=(count, 3)).astype(np.float32)
    return Cloud(xyz, {"row": np.arange(count), "normals": xyz})


@pytest.mark.parametrize("subject", ["shape", "scene", "scan"])
@pytest.mark.parametrize("kind", KINDS)
def test_damage_is_seeded_keeps_fields_aligned_and_grows_with_severity(kind, subject):
    cloud, harm = cloud_of(), []
    for severity in range(1, 6):
        first, again, other = (Damage(Corruption(kind, severity), n, subject)(cloud) for n in "aab")
        assert np.array_equal(first.cloud.xyz, again.cloud.xyz)
        assert not np.array_equal(first.cloud.xyz, other.cloud.xyz)
        assert np.array_equal(first.cloud.fields["row"], first.rows)
        moved = np.linalg.norm(first.cloud.xyz - cloud.xyz[first.rows], axis=1)
        assert kind in ("rotation", "jitter") or np.array_equal(moved > 0, first.stray)
        harm.append(moved.sum() + len(cloud) - len(first.rows))
    assert harm[0] > 0 and (np.diff(harm) > 0).all()


@pytest.mark.parametrize("kind", KINDS)
def test_one_point_survives(kind):
    assert len(Damage(Corruption(kind, 5), "a", "scan")(cloud_of(1)).cloud) == 1


def test_normals_turn_with_their_points():
    cloud = Damage(Corruption("rotation", 5), "a", "shape")(cloud_of()).cloud
    assert np.allclose(cloud.fields["normals"], cloud.xyz, atol=1e-5)


def before_and_after(job, kind):
    clean = next(iter(job.parts(training=False)[0].scored))
    return clean, job.task().corrupted(clean, Corruption(kind, 5))


def test_boxes_turn_with_their_scan(drive):
    pair = before_and_after(detection_job(drive, "clusters"), "rotation")
    inside = [points_in_boxes(s.input.cloud.xyz, s.target.boxes.geometry) for s in pair]
    seen = [s.input.camera.sees(s.input.cloud.xyz) for s in pair]
    assert inside[0].sum() > 100 and not np.allclose(*(s.input.cloud.xyz for s in pair))
    assert (inside[0] != inside[1]).sum() <= 2 and (seen[0] != seen[1]).sum() <= 2


@pytest.mark.parametrize("kind", ["dropout", "occlusion", "outliers"])
def test_labels_and_flows_stay_with_their_points(kind):
    clean, own = before_and_after(planned("segmentation", "majority"), kind)
    labels = dict(zip(map(bytes, clean.input.xyz), clean.target.tolist(), strict=True))
    assert [labels.get(bytes(p), IGNORED) for p in own.input.xyz] == own.target.tolist()
    clean, own = before_and_after(planned("scene-flow", "zero-flow"), kind)
    flows = dict(zip(map(bytes, clean.input.source.xyz), clean.target.flow, strict=True))
    expected = [flows.get(bytes(point), [np.nan] * 3) for point in own.input.source.xyz]
    assert np.array_equal(expected, own.target.flow, equal_nan=True)


def test_flows_and_whole_shapes_turn_with_their_inputs():
    clean, own = before_and_after(planned("completion", "copy-input"), "rotation")
    turn = Damage(Corruption("rotation", 5), clean.id, "shape").turn
    assert np.allclose(own.target.xyz @ turn.T, clean.target.xyz, atol=1e-5)
    assert np.abs((own.input.xyz @ turn.T)[:, None] - clean.input.xyz).sum(2).min(1).max() < 1e-5
    clean, own = before_and_after(planned("scene-flow", "zero-flow"), "rotation")
    turn = Damage(Corruption("rotation", 5), clean.id, "scan").turn
    rows = (
        np.abs((own.input.source.xyz @ turn.T)[:, None] - clean.input.source.xyz).sum(2).argmin(1)
    )
    assert np.allclose(own.target.flow @ turn.T, clean.target.flow[rows], atol=1e-5)
