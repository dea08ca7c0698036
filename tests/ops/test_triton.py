"""The Triton kernels without a GPU: interpreted for their answers, compiled for an H100."""

import os
import subprocess
import sys

import pytest
from support import ROOT

triton = pytest.importorskip("triton", reason="Triton is built for Linux only")


def interpret():
    import numpy as np
    import oracles
    import torch

    from pcbench.ops import triton_kernels as kernels

    kernels.SAMPLING_BLOCK = 256  # so that 600 points take several blocks
    for kind in oracles.KINDS:
        for size in (1, 70, 600):
            xyz, count = oracles.cloud(kind, size, seed=size), min(size, 12)
            chosen = kernels.farthest_points(torch.from_numpy(xyz), count)
            np.testing.assert_array_equal(chosen, [oracles.farthest_points(c, count) for c in xyz])
        query, points = (oracles.cloud(kind, n, seed=n, channels=5) for n in (70, 130))
        found = kernels.squared_distances(torch.from_numpy(query), torch.from_numpy(points))
        np.testing.assert_array_equal(found, list(map(oracles.squared_distances, query, points)))


def test_interpreted_kernels_match_the_oracles():
    variables = os.environ | {"TRITON_INTERPRET": "1", "PYTHONPATH": f"{ROOT}/tests:{ROOT}"}
    done = subprocess.run([sys.executable, __file__], env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("real", ["*fp32", "*fp64"])
def test_kernels_compile_for_sm_90_without_fused_multiply_add(real, tmp_path, monkeypatch):
    from triton.backends.compiler import GPUTarget
    from triton.compiler import ASTSource

    from pcbench.ops import triton_kernels as kernels

    monkeypatch.setenv("TRITON_CACHE_DIR", str(tmp_path))
    for kernel, types, constants in [
        (kernels.distance_kernel, [real, real, real, "i32", "i32"], {"CHANNELS": 3, "TILE": 64}),
        (kernels.sampling_kernel, [real, real, "*i64", "i32", "i32"], {"BLOCK": 1024}),
    ]:
        signature = dict(zip(kernel.arg_names, types + ["constexpr"] * len(constants), strict=True))
        compiled = triton.compile(
            ASTSource(kernel, signature, constants),
            target=GPUTarget("cuda", 90, 32),
            options={"enable_fp_fusion": False},
        )
        assert compiled.asm["cubin"] and "fma." not in compiled.asm["ptx"]


if __name__ == "__main__":
    interpret()
