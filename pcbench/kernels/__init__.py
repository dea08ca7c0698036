"""Exact geometry on NumPy arrays, compiled by numba."""
