"""A user's own files as a data set, and as the input and output of `predict`."""
