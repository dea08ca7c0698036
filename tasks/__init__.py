"""Task and benchmark definitions; installed as `pcbench._tasks`."""
