"""File formats, data sets, generators and transforms."""
