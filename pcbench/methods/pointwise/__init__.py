"""Networks built from shared per-point MLPs."""
