"""The Triton kernels without a GPU: interpreted for their answers, compiled for an H100."""

import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

triton = pytest.importorskip("triton", reason="Triton is built for Linux only")

SEARCH = {"CHANNELS": 3, "ROOM": 32, "QUERIES": 8, "TILE": 256}
SPARSE = {"OFFSETS": 27, "PRECISION": "ieee", "SITES": 64, "BLOCK": 32}
KERNELS = [
    *(("sampling.sampling", f"*{t} *{t} *i64 i32 i32", {"BLOCK": 1024}) for t in ("fp32", "fp64")),
    ("neighbours.knn", "*fp32 *fp32 *i64 i32 i32 i32", SEARCH),
    ("neighbours.knn", "*fp32 *fp32 *i64 i32 i32 i32", SEARCH | {"CHANNELS": 128, "ROOM": 2}),
    ("neighbours.ball", "*fp32 *fp32 *i64 i32 i32 i32 fp32", SEARCH),
    ("boxes.iou", "*fp64 *fp64 *fp32 i32 i32", {"SOLID": True, "TILE": 16}),
    ("boxes.iou", "*fp64 *fp64 *fp64 i32 i32", {"SOLID": False, "TILE": 16}),
    ("boxes.sweep", "*i8 *i8 i32 i32", {"BLOCK": 1024}),
    *(
        (f"sparse.{name}", f"*{t} *{t} *i32 *{out} i32 i32 i32", SPARSE)
        for t in ("fp32", "bf16")
        for name, out in (("convolution", t), ("weight", "fp32"))
    ),
]


def test_interpreted_kernels_match_the_oracles():
    """Triton chooses its interpreter on import, so they need a process of their own."""
    command = [sys.executable, "-m", "pytest", "-q", Path(__file__).with_name("interpreted.py")]
    variables = os.environ | {"TRITON_INTERPRET": "1"}
    done = subprocess.run(command, env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(("name", "types", "constants"), KERNELS)
def test_kernels_compile_for_sm_90(name, types, constants, tmp_path, monkeypatch):
    from triton.backends.compiler import GPUTarget
    from triton.compiler import ASTSource

    monkeypatch.setenv("TRITON_CACHE_DIR", str(tmp_path))
    module, function = name.split(".")
    kernel = getattr(import_module(f"pcbench.ops.gpu.{module}"), f"{function}_kernel")
    kinds = types.split() + ["constexpr"] * len(constants)
    source = ASTSource(kernel, dict(zip(kernel.arg_names, kinds, strict=True)), constants)
    exact = module != "sparse"
    compiled = triton.compile(source, GPUTarget("cuda", 90, 32), {"enable_fp_fusion": not exact})
    assert compiled.asm["cubin"] and not (exact and "fma." in compiled.asm["ptx"])
