"""Method cards; installed as `pcbench._cards`."""
