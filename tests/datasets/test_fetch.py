import hashlib
import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
import yaml

from pcbench.catalog.benchmarks import find_benchmark
from pcbench.catalog.data import find_root


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response(self.server.status)
        self.send_header("Content-Length", len(self.server.body) + self.server.withheld)
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tiny, tmp_path, monkeypatch):
    """A loopback server of the tiny data set, which `remote.yaml` downloads from."""
    files = find_root(find_benchmark("classification", tiny), None).iterdir()
    entries = {f"wrapper/{file.name}": file.read_bytes() for file in files}
    monkeypatch.setenv("PCBENCH_CACHE", str(tmp_path / "cache"))
    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.status, server.withheld, server.requests = 200, 0, 0

    def publish(extra=()):
        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w") as zipped:
            for name, content in [*entries.items(), *extra]:
                zipped.writestr(name, content)
        server.body = archive.getvalue()
        download = {
            "url": f"http://127.0.0.1:{server.server_port}/set.zip",
            "checksum": f"sha256:{hashlib.sha256(server.body).hexdigest()}",
        }
        definition = yaml.safe_load(Path(tiny).read_text()) | {
            "generator": None,
            "download": download,
        }
        Path("remote.yaml").write_text(yaml.safe_dump(definition))

    server.publish = publish
    publish()
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def leftovers():
    return [path for path in Path("cache/datasets").iterdir() if path.suffix != ".lock"]


def test_fetch_then_verify(cli, server):
    assert cli("data verify remote.yaml").refused("data fetch")
    root = Path(cli("data fetch remote.yaml --json").json["root"])
    assert cli("data fetch remote.yaml").status == 0 and server.requests == 1
    assert {split["samples"] for split in cli("data verify remote.yaml --json").json} == {60, 21}
    (root / "wrapper/shape_names.txt").write_text("sofa\nbottle\nlamp\n")
    assert cli("data verify remote.yaml").refused("changed", "shape_names.txt")


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"body": b"something else"}, "sha256"),
        ({"body": b"<html>Please sign in</html>"}, "HTML page"),
        ({"status": 404}, "404"),
        ({"withheld": 1000}, "cannot download"),
    ],
)
def test_a_failed_download_leaves_nothing_and_can_be_retried(cli, server, fault, cause):
    with pytest.MonkeyPatch.context() as patch:
        for name, value in fault.items():
            patch.setattr(server, name, value)
        assert cli("data fetch remote.yaml").refused(cause)
    assert not leftovers()
    assert cli("data fetch remote.yaml").status == 0


def link():
    entry = zipfile.ZipInfo("link")
    entry.external_attr = 0o120777 << 16
    return entry


@pytest.mark.parametrize(
    "entry", ["../outside.txt", "a\\..\\..\\outside.txt", "C:/outside.txt", link()]
)
def test_entries_that_leave_the_folder_are_refused(cli, server, entry):
    server.publish([(entry, b"..")])
    assert cli("data fetch remote.yaml").refused("leaves the folder")
    assert not leftovers() and not list(Path().rglob("outside.txt"))


def test_a_mirror_must_hold_the_same_archive(cli, server):
    url = f"http://127.0.0.1:{server.server_port}/ModelNet10.zip"
    assert cli("data fetch modelnet10 --url", url).refused("not the expected 9d8679")


def test_a_gated_set_says_where_and_what(cli):
    assert cli("data fetch scanobjectnn").refused("https://", "main_split/training_", "--data-root")
