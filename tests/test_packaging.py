import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from support import ROOT

SHIPPED = {
    "pcbench": "pcbench",
    "methods": "pcbench/_cards",
    "suites": "pcbench/_suites",
    "tasks": "pcbench/_tasks",
    "results/reference": "pcbench/_reference",
}


def test_a_wheel_built_from_the_source_distribution_is_complete_and_runs(tmp_path):
    ignored = shutil.ignore_patterns("__pycache__", "artifacts")
    for folder in SHIPPED:
        shutil.copytree(ROOT / folder, Path("source", folder), ignore=ignored)
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, "source")
    expected = {
        f"{target}/{file.relative_to(Path('source', folder)).as_posix()}"
        for folder, target in SHIPPED.items()
        for file in Path("source", folder).rglob("*.*")
    }
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", "dist", "source"]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(Path("dist").glob("*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected
        wheel.extractall("site")
    code = "import pcbench.catalog.sources as s; print(s.package_folder('pcbench._cards'))"
    variables = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    found = subprocess.check_output([sys.executable, "-c", code], env=variables, text=True)
    assert Path(found.strip()) == tmp_path / "site/pcbench/_cards"
