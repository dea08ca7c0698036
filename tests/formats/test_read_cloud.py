import os
import re
import struct
import subprocess
import sys
from pathlib import Path

import h5py
import laspy
import numpy as np
import pytest

import pcbench
from pcbench.data.formats.annotated import write_annotated
from pcbench.data.formats.off import read_mesh

XYZ = np.array([[0.5, 1.25, -2], [3, 4, 5.5], [6, 7, 8], [9, 10, 11]])
ROWS = "0.5 1.25 -2\n3 4 5.5\n6 7 8\n9 10 11\n"
FACES = [0, 1, 2], [0, 2, 3]
PLY = "ply\nformat {} 1.0\nelement vertex 4\n" + "".join(f"property double {a}\n" for a in "xyz")
PCD = "VERSION .7\nFIELDS x y z\nSIZE 8 8 8\nTYPE F F F\nWIDTH 4\nHEIGHT 1\nPOINTS 4\nDATA {}\n"


def write(name, content):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return Path(name)


def compressed(raw):
    body = b"".join(
        bytes([len(raw[i : i + 32]) - 1]) + raw[i : i + 32] for i in range(0, len(raw), 32)
    )
    return struct.pack("<II", len(body), len(raw)) + body


FILES = {
    "ascii.ply": (PLY.format("ascii") + "end_header\n" + ROWS).encode(),
    "big.ply": f"{PLY.format('binary_big_endian')}end_header\n".encode()
    + XYZ.astype(">f8").tobytes(),
    "ascii.pcd": (PCD.format("ascii") + ROWS).encode(),
    "binary.pcd": PCD.format("binary").encode() + XYZ.tobytes(),
    "packed.pcd": PCD.format("binary_compressed").encode() + compressed(XYZ.T.tobytes()),
    "mesh.off": f"OFF\n4 0 0\n{ROWS}".encode(),
    "counted.pts": f"4\n{ROWS}".encode(),
    "binary.stl": b"solid".ljust(80)
    + struct.pack("<I", 2)
    + b"".join(bytes(12) + XYZ[rows].astype("<f4").tobytes() + bytes(2) for rows in FACES),
}


@pytest.mark.parametrize("name", FILES)
def test_whole_files_are_read_and_cut_ones_refused(name):
    np.testing.assert_array_equal(pcbench.read_cloud(write(name, FILES[name])).xyz, XYZ)
    with pytest.raises(pcbench.UsageError, match=f"{name}: the header declares"):
        pcbench.read_cloud(write(name, FILES[name][:-8]))


@pytest.mark.parametrize("name", FILES)
def test_damage_gives_a_cloud_or_a_message_but_never_a_crash(name):
    rng, refused = np.random.default_rng(0), 0
    for _ in range(150):
        content = np.frombuffer(FILES[name], np.uint8).copy()
        content[rng.integers(len(content), size=2)] = rng.choice(list(b"019 -\n\xff"), 2)
        try:
            assert pcbench.read_cloud(write(name, content.tobytes())).xyz.shape[1] == 3
        except pcbench.UsageError:
            refused += 1
    assert refused


@pytest.mark.parametrize(
    "text",
    [
        ROWS.replace(" ", ","),
        ROWS.replace(" ", ", ").replace("\n", "\r\n"),
        ROWS.replace(" ", "\t"),
        ROWS.replace(" ", ";").replace(".", ","),
        ROWS.replace(" ", ";").replace("\n", ";\n;;;\n"),
        re.sub(r"(\S+)", r'"\1"', ROWS).replace(" ", ","),
        "\ufeffScan of room 4\n\nX Y Z\n" + ROWS + "\n\n# end\n",
        "x;y;z;note\nm;m;m;\n" + ROWS.replace(" ", ";").replace("\n", ";seen\n", 2),
        "//X,Y,Z\n" + ROWS.replace(" ", ","),
        "id,Z (m),x (m),y (m)\n" + "".join(f"7,{z},{x},{y}\n" for x, y, z in XYZ),
    ],
)
def test_text_as_people_save_it(text):
    np.testing.assert_array_equal(pcbench.read_cloud(write("cloud.TXT", text)).xyz, XYZ)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.xyz", "1 2 3\n4 five 6\n", "line 2"),
        ("a.xyz", "1 2 3\n4 5\n", "line 2"),
        ("a.xyz", "1 2 x3\n4 5 6\n", "line 1"),
        ("a.csv", "1,2,3\n#DIV/0!,5,6\n", "line 2"),
        ("a.csv", "x,y,z\n#N/A,2,3\n4,5,6\n", "line 2"),
        ("a.csv", "1,234;2,345;3\n", "decimals or thousands"),
        ("a.csv", "id,east,north,up\n1,2,3,4\n", "no x, y and z"),
        ("a.csv", "1,2,3\n".encode("utf-16"), "not UTF-8"),
        ("a.ply", "<!DOCTYPE html><html>Not found</html>", "HTML page"),
        ("a.ply", "solid cube", "not a PLY"),
        ("a.ply", "", "is empty"),
        ("a.ply", PLY.format("ascii").replace("4", "9" * 12) + "end_header\n", "the limit"),
        ("a.pcd", PCD.format("ascii") + ROWS.replace("7", "seven"), "line 11"),
        ("a.off", "OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 3\n", "outside 0..2"),
        ("a.las", "not a scan", "not a LAS"),
        ("a.npy", "not an array", "magic"),
        ("a.plyy", "ply", "did you mean .ply"),
    ],
)
def test_bad_files_are_named_with_the_cause(name, content, cause):
    with pytest.raises(pcbench.UsageError, match=f"^{name}: .*{cause}"):
        pcbench.read_cloud(write(name, content))


def written(name):
    """The same cloud, with a label, in the formats that libraries write."""
    labels, kind = np.arange(4), name.partition(".")[0]
    arrays = {
        "table": {"points": XYZ, "label": labels[:, None], "origin": np.zeros(3)},
        "columns": dict(zip("XYZ", XYZ.T, strict=True)) | {"label": labels},
        "single": {"scan/data": XYZ[None], "label": labels[None]},
    }.get(kind)
    if name.endswith(".npz"):
        np.savez_compressed(name, **arrays)
    elif name.endswith((".h5", ".hdf5")):
        with h5py.File(name, "w") as file:
            file.update(arrays)
    elif name.endswith(".bin"):
        np.column_stack([XYZ, labels]).astype("<f4").tofile(name)
    else:
        data = laspy.create(point_format=6)
        (data.x, data.y, data.z), data.classification = XYZ.T, labels
        data.write(name)
    return Path(name)


LIBRARY_FILES = ["table.npz", "columns.npz", "table.h5", "single.hdf5", "a.bin", "a.las", "a.laz"]


@pytest.mark.parametrize("name", LIBRARY_FILES)
def test_the_same_cloud_in_the_other_formats(name):
    cloud = pcbench.read_cloud(written(name))
    np.testing.assert_array_equal(cloud.xyz, XYZ)
    assert [0, 1, 2, 3] in [values.tolist() for values in cloud.fields.values()]
    content = Path(name).read_bytes()
    with pytest.raises(pcbench.UsageError, match=f"^{name}: "):
        pcbench.read_cloud(write(name, content[:-30]))


HOSTILE = """
import resource, sys, pcbench, pcbench.data.formats.las
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
for name in sys.argv[1:]:
    try:
        pcbench.read_cloud(name)
    except pcbench.UsageError as error:
        print(error)
"""


def test_forged_headers_are_refused_under_a_cap_on_memory():
    def patched(name, place, layout, value):
        content = bytearray(written(name).read_bytes())
        struct.pack_into(layout, content, place(content), value)
        return content

    def chunk_count(content):
        start = struct.unpack_from("<I", content, 96)[0]
        return struct.unpack_from("<q", content, start)[0] + 4

    face = b"element face 1\nproperty list uchar int vertex_indices\nend_header"
    files = {
        "many.ply": FILES["big.ply"].replace(b"vertex 4", b"vertex 1000000000000"),
        "some.ply": FILES["big.ply"].replace(b"vertex 4", b"vertex 400000000"),
        "face.ply": FILES["big.ply"].replace(b"end_header", face) + b"\3",
        "many.pcd": FILES["packed.pcd"].replace(b"POINTS 4", b"POINTS 1000000000000"),
        "many.las": patched("a.las", lambda _: 247, "<Q", 10**12),
        "some.laz": patched("a.laz", lambda _: 247, "<Q", 4 * 10**8),
        "records.las": patched("a.las", lambda _: 100, "<I", 2**32 - 1),
        "extended.las": patched("a.las", lambda _: 243, "<I", 2**32 - 1),
        "chunks.laz": patched("a.laz", chunk_count, "<I", 2**32 - 1),
    }
    paths = [write(name, bytes(content)) for name, content in files.items()]
    variables = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-c", HOSTILE, *paths]
    lines = subprocess.check_output(command, text=True, timeout=60, env=variables).splitlines()
    assert [line.partition(":")[0] for line in lines] == list(files)


def test_a_text_stl_gives_each_corner_once():
    corners = ["".join(f" vertex {x} {y} {z}\n" for x, y, z in XYZ[rows]) for rows in FACES]
    facets = "".join(f"facet normal 0 0 1\nouter loop\n{own}endloop\nendfacet\n" for own in corners)
    cloud = pcbench.read_cloud(write("a.STL", f"solid a\n{facets}endsolid a\n"))
    np.testing.assert_array_equal(cloud.xyz, XYZ)
    with pytest.raises(pcbench.UsageError, match="cut short"):
        pcbench.read_cloud(write("a.stl", f"solid a\n{facets}"))


def test_a_scans_columns_are_declared_and_never_guessed():
    np.column_stack([-XYZ, np.ones((4, 2))]).astype("<f4").tofile("a.bin")
    with pytest.raises(pcbench.UsageError, match="name its columns"):
        pcbench.read_cloud("a.bin")
    cloud = pcbench.read_cloud("a.bin", columns=[*"xyz", "intensity", "ring"])
    np.testing.assert_array_equal(cloud.xyz, -XYZ)


@pytest.mark.parametrize("seed", range(20))
def test_any_cloud_survives_the_formats_that_we_write_and_loses_only_its_holes(seed):
    rng = np.random.default_rng(seed)
    count = int(rng.integers(1, 60_000 if seed == 0 else 40))
    xyz = (rng.normal(size=(count, 3)) * 10.0 ** rng.integers(-3, 8)).astype(
        rng.choice(["f4", "f8"])
    )
    xyz[(holes := rng.random(count) < 0.2), rng.integers(3)] = rng.choice([np.nan, np.inf])
    fields = {f"f{k}": rng.integers(100, size=count).astype(k) for k in ("u1", "i2", "u4", "f4")}
    for name in ("a.ply", "a.csv"):
        write_annotated(Path(name), pcbench.Cloud(xyz, fields), {}, Path(name))
        cloud = pcbench.read_cloud(name)
        assert cloud.dropped == holes.sum() and np.array_equal(cloud.xyz, xyz[~holes])
        assert all(np.array_equal(cloud.fields[k], own[~holes]) for k, own in fields.items())


def test_a_missing_file_is_named():
    with pytest.raises(pcbench.UsageError, match=r"absent\.ply: No such file"):
        pcbench.read_cloud("absent.ply")


@pytest.mark.parametrize(
    "header", ["OFF4 2 0", "OFF 4 2 0", "OFF\n4 2 0", "# a\n\nOFF\n\n# b\n4 2 0"]
)
def test_off_headers(header):
    vertices, triangles = read_mesh(
        write("a.off", f"{header}\n{ROWS}\n3 0 1 2\n4 0 1 2 3 255 0 0\n")
    )
    np.testing.assert_array_equal(vertices.xyz, XYZ)
    assert triangles.tolist() == [[0, 1, 2], [0, 1, 2], [0, 2, 3]]


def test_ply_keeps_every_property_in_its_type():
    text = (
        PLY.format("ascii") + "property ushort label\nend_header\n" + ROWS.replace("\n", " 300\n")
    )
    label = pcbench.read_cloud(write("a.ply", text)).fields["label"]
    assert (label.dtype, label.tolist()) == (np.uint16, [300] * 4)


def test_arrays_are_never_unpickled():
    np.save("a.npy", np.array([{}], object))
    with pytest.raises(pcbench.UsageError, match="objects"):
        pcbench.read_cloud("a.npy")


def test_las_keeps_survey_precision_and_notices_a_cut():
    data = laspy.create(point_format=0)
    data.header.offsets = [0, 5e6, 0]
    data.x, data.y, data.z = np.zeros(2), np.array([5000000.01, 5000000.12]), np.zeros(2)
    data.write("a.las")
    assert np.ptp(pcbench.read_cloud("a.las").xyz[:, 1]) == pytest.approx(0.11)
    with pytest.raises(pcbench.UsageError, match="declares 2 points, but it holds 1"):
        pcbench.read_cloud(write("b.las", Path("a.las").read_bytes()[:-20]))


def test_other_projects_files_have_their_known_counts(samples):
    lines = (samples / "formats/counts.tsv").read_text().splitlines()[1:]
    for name, facts in (line.split("\t") for line in lines):
        cloud = pcbench.read_cloud(samples / "formats" / name)
        assert len(cloud) + cloud.dropped == int(re.search(r"\d+", facts)[0]), name
        finite = re.search(r"finite=(\d+)", facts)
        assert len(cloud) == int(finite[1]) if finite else not cloud.dropped, name
