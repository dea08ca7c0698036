"""The small working methods that `pcbench new method` copies."""
