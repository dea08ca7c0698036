"""Reference records; installed as `pcbench._reference`."""
