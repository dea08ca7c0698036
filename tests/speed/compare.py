"""`make speed`: our operators beside the fastest installable peers, in one process.

Each time is the best of several calls, the contenders taking turns on equal threads. A peer with
settings is given its best. Sizes are drawn afresh each run. Small clouds are ModelNet shapes and
large ones SemanticKITTI scans, side by side where one is too few; without PCBENCH_SHARED, all are a
generated surface. Run it on an otherwise idle machine. Words after the command pick groups.
"""

import os
import sys
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path

import cv2
import fpsample
import h5py
import numpy as np
import open3d
import ot
import shapely
import torch
from pykdtree.kdtree import KDTree
from racing import table
from scipy.optimize import linear_sum_assignment
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist

import pcbench
from pcbench import ops
from pcbench.data.transforms import NORMAL_NEIGHBOURS, normals_of
from pcbench.kernels.cells import grid_subsample
from pcbench.nn import SparseConv
from pcbench.ops.boxes import corners
from pcbench.ops.voxels import Voxels
from pcbench.runner.device import cpu_name

THREADS = torch.get_num_threads()
SAMPLES = Path(__file__).parents[2] / os.environ.get("PCBENCH_SHARED", "../shared") / "samples"
RNG = np.random.default_rng()


@cache
def real():
    with h5py.File(min(SAMPLES.glob("modelnet10_ply*/*.h5"))) as file:
        shapes = file["data"][:].astype(np.float32)
    return shapes, [pcbench.read_cloud(path).xyz for path in SAMPLES.glob("semantickitti/**/*.bin")]


def cloud(size):
    if not SAMPLES.is_dir():
        directions = RNG.normal(size=(size, 3))
        directions /= np.linalg.norm(directions, axis=1, keepdims=True)
        return (directions * (1 + 0.2 * np.sin(5 * directions).prod(1)[:, None])).astype(np.float32)
    shapes, scans = real()
    if size <= shapes.shape[1]:
        return RNG.choice(shapes)[:size].copy()
    chosen = RNG.permutation(len(scans))[: 1 + size // 110_000]
    xyz = np.vstack([scans[i] + np.float32([160 * n, 0, 0]) for n, i in enumerate(chosen)])
    return xyz[RNG.permutation(len(xyz))[:size]]


def about(size):
    return int(size * RNG.uniform(0.8, 1))


def reach(xyz, k):
    """The radius that usually holds k points."""
    return float(np.median(cKDTree(xyz).query(xyz[:200], k)[0][:, -1]))


def with_open3d(xyz):
    """Its two kinds of cloud. Converting is not timed."""
    points = open3d.utility.Vector3dVector(xyz.astype(float))
    return open3d.geometry.PointCloud(points), open3d.t.geometry.PointCloud(open3d.core.Tensor(xyz))


def open3d_search(xyz, query, kind, *arguments):
    index = open3d.core.nns.NearestNeighborSearch(open3d.core.Tensor.from_numpy(xyz))
    getattr(index, f"{kind}_index")(*arguments[:-1])
    return getattr(index, f"{kind}_search")(open3d.core.Tensor.from_numpy(query), *arguments)


def sampling(size, count):
    xyz = cloud(size := about(size))
    bucket = partial(fpsample.bucket_fps_kdline_sampling, xyz, count, start_idx=0)
    peers = {f"fpsample (h={h})": partial(bucket, h=h) for h in (3, 5, 7, 9)}
    if size * count < 1e8:
        peers["Open3D"] = partial(with_open3d(xyz)[0].farthest_point_down_sample, count)
    ours = partial(ops.farthest_points, torch.from_numpy(xyz)[None], count)
    return f"`farthest_points`, {count:,} of {size:,}", ours, peers


def nearest(size, k):
    xyz = cloud(size := about(size))
    tensor = torch.from_numpy(xyz)[None]
    peers = {
        "pykdtree": lambda: KDTree(xyz).query(xyz, k, sqr_dists=True),
        "SciPy": lambda: cKDTree(xyz).query(xyz, k, workers=THREADS),
        "Open3D": partial(open3d_search, xyz, xyz, "knn", k),
    }
    return f"`knn`, k={k} in {size:,}", partial(ops.knn, tensor, tensor, k), peers


def nearest_features(size, channels):
    x = torch.randn(1, size := about(size), channels)
    peers = {"torch": lambda: torch.cdist(x, x).topk(20, largest=False)}
    return f"`knn`, k=20 in {size:,} × {channels} features", partial(ops.knn, x, x, 20), peers


def balls(size, share):
    """The peers return any 32 of a ball's points, or all; we must find the 32 lowest rows."""
    xyz = cloud(size := about(size))
    tensor, count, radius = torch.from_numpy(xyz)[None], int(share * size), reach(xyz, 32)
    peers = {
        "SciPy": lambda: cKDTree(xyz).query_ball_point(xyz[:count], radius, workers=THREADS),
        "pykdtree": lambda: KDTree(xyz).query(xyz[:count], 32, distance_upper_bound=radius),
        "Open3D": partial(open3d_search, xyz, xyz[:count], "hybrid", radius, 32),
    }
    ours = partial(ops.ball_query, tensor[:, :count], tensor, radius, 32)
    return f"`ball_query`, {count:,} in {size:,}", ours, peers


def thinning(size):
    xyz = cloud(size := about(size))
    width, kinds = reach(xyz, 8), zip(("Open3D", "Open3D, tensors"), with_open3d(xyz), strict=True)
    peers = {name: partial(own.voxel_down_sample, width) for name, own in kinds}
    return f"Voxel grid, {size:,}", partial(grid_subsample, xyz, width), peers


def normals(size):
    xyz = cloud(size := about(size))
    plain, tensors = with_open3d(xyz)
    search = open3d.geometry.KDTreeSearchParamKNN(NORMAL_NEIGHBOURS)
    peers = {
        "Open3D": partial(plain.estimate_normals, search),
        "Open3D, tensors": partial(tensors.estimate_normals, NORMAL_NEIGHBOURS),
    }
    return f"Normals, {size:,}", partial(normals_of, pcbench.Cloud(xyz), THREADS), peers


def matching(size):
    a, b = cloud(size := about(size)), cloud(size)
    peers = {
        "SciPy": lambda: linear_sum_assignment(cdist(a, b)),
        "POT": lambda: ot.emd2([], [], cdist(a, b), numItermax=10**8),
    }
    ours = partial(ops.emd, torch.from_numpy(a)[None], torch.from_numpy(b)[None])
    return f"`emd`, {size:,} a side", ours, peers


def detections(count):
    """Car-sized boxes that crowd around 30 objects, as a detector's do, and OpenCV's form."""
    objects = RNG.uniform([0, -40, -1, 3.5, 1.5, 1.4, -3], [70, 40, 0, 4.5, 1.9, 1.7, 3], (30, 7))
    boxes = RNG.normal(objects[RNG.integers(30, size=count)], [0.5, 0.5, 0.1, 0.2, 0.1, 0.1, 0.2])
    rectangles = [((x, y), (dx, dy), np.degrees(yaw)) for x, y, _, dx, dy, _, yaw in boxes.tolist()]
    return torch.from_numpy(boxes).float(), rectangles


def overlaps(count):
    boxes, _ = detections(count := about(count))
    outlines = corners(boxes)[:, [0, 2, 6, 4], :2].double().numpy()

    def with_shapely():
        shapes, result = shapely.polygons(outlines), np.zeros((count, count))
        i, j = shapely.STRtree(shapes).query(shapes)
        areas, shared = (
            shapely.area(shapes),
            shapely.area(shapely.intersection(shapes[i], shapes[j])),
        )
        result[i, j] = shared / (areas[i] + areas[j] - shared)

    def with_opencv():
        shapes, result = outlines.astype(np.float32), np.zeros((count, count))
        areas = (boxes[:, 3] * boxes[:, 4]).tolist()
        tree = cKDTree(boxes[:, :2].numpy())
        for i, near in enumerate(tree.query_ball_tree(tree, 5)):
            for j in near:
                shared = cv2.intersectConvexConvex(shapes[i], shapes[j])[0]
                result[i, j] = shared / (areas[i] + areas[j] - shared)

    ours = partial(ops.box_iou, boxes, boxes, "bev")
    return (
        f"`box_iou`, {count:,} × {count:,}",
        ours,
        {"Shapely": with_shapely, "OpenCV": with_opencv},
    )


def suppression(count):
    (boxes, rectangles), scores = detections(count := about(count)), torch.rand(count)
    peers = {"OpenCV": partial(cv2.dnn.NMSBoxesRotated, rectangles, scores.tolist(), 0, 0.5)}
    return f"`nms`, {count:,} boxes", partial(ops.nms, boxes, scores, 0.5), peers


def chamfer(size):
    """With the gradient. The peer finds the neighbours in a tree, and torch does the rest."""
    size = about(size)
    a, b = (torch.from_numpy(xyz) for xyz in (cloud(size), cloud(size)))
    a.requires_grad_()

    def with_tree(tree):
        total = 0
        for p, q in ((a, b), (b, a)):
            rows = tree(q.detach().numpy()).query(p.detach().numpy())[1].astype(np.int64)
            total += (p - q[torch.from_numpy(rows)]).norm(dim=-1).mean() / 2
        total.backward()

    def ours():
        ops.chamfer(a[None], b[None]).backward()

    peers = {"pykdtree": partial(with_tree, KDTree), "SciPy": partial(with_tree, cKDTree)}
    return f"`chamfer` and its gradient, {size:,} a side", ours, peers


def convolution(size, channels, strided):
    import spconv.pytorch as spconv

    """From unsorted sites to the output, so with the index building. Both give the same sums."""
    xyz = cloud(about(size))
    cells = np.unique(((xyz - xyz.min(0)) / reach(xyz, 4)).astype(np.int32), axis=0)
    sites = torch.from_numpy(np.pad(RNG.permutation(cells), ((0, 0), (1, 0))))
    features, shape = torch.randn(len(sites), channels), tuple((cells.max(0) + 1).tolist())
    kind = partial(spconv.SparseConv3d, stride=2) if strided else spconv.SubMConv3d
    theirs = kind(channels, channels, 3, padding=1, bias=False).eval()
    layer = SparseConv(channels, channels)
    layer.weight.data = theirs.weight.data.flatten(1, 3).permute(1, 2, 0).contiguous()

    @torch.inference_mode()
    def ours():
        voxels, rows = Voxels.occupied(sites[:, 0].long(), sites[:, 1:].long(), shape)
        ordered = torch.empty_like(features).index_copy_(0, rows, features)
        rules = (
            voxels.strided((3,) * 3, (2,) * 3, 1)[1] if strided else voxels.submanifold((3,) * 3)
        )
        return layer(ordered, rules)

    @torch.inference_mode()
    def peer():
        return theirs(spconv.SparseConvTensor(features, sites, shape, 1)).features

    torch.set_num_threads(1)
    assert torch.allclose(ours().square().sum(0), peer().square().sum(0), rtol=1e-3)
    torch.set_num_threads(THREADS)
    label = f"{'Strided' if strided else 'Submanifold'} convolution, {len(sites):,} × {channels}"
    return label, ours, {"spconv": peer}


GROUPS = {
    "sampling": [(sampling, *own) for own in [(1024, 512), (16_384, 4096), (1_000_000, 10_000)]],
    "neighbours": [
        *((nearest, size, 16) for size in (1024, 16_384, 1_000_000)),
        (nearest_features, 1024, 64),
        *((balls, *own) for own in [(1024, 0.5), (16_384, 0.25), (1_000_000, 0.1)]),
        *((case, size) for case in (thinning, normals) for size in (1024, 16_384, 1_000_000)),
    ],
    "distances": [
        *((chamfer, size) for size in (1024, 16_384, 100_000)),
        *((matching, size) for size in (256, 1024)),
    ],
    "sparse": [
        (convolution, size, channels, strided)
        for strided in (False, True)
        for size, channels in ((4096, 128), (16_384, 64), (100_000, 16))
    ],
    "boxes": [(overlaps, 100), (overlaps, 1000), (suppression, 100), (suppression, 4096)],
}


if __name__ == "__main__":
    print(f"{cpu_name()}, {THREADS} threads\n")
    if not find_spec("spconv"):
        print("The sparse convolutions have no peer: spconv needs Python 3.13 or older.\n")
        del GROUPS["sparse"]
    table({name: GROUPS[name] for name in sys.argv[1:] or GROUPS})
