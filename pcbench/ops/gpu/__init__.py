"""Triton kernels. Only `on_device` imports them, since Triton comes only with CUDA torch.

Geometry is compiled without fused multiply-add, so that it rounds as on the CPU. Loops over a
run-time count are `while` loops, which Triton's interpreter can follow too.
"""
