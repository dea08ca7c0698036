"""Networks that convolve over voxel grids."""
