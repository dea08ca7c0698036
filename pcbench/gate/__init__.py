"""The regression gate: `pcbench check`."""
