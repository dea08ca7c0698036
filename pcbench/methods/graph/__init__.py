"""Networks that convolve over a neighbour graph."""
