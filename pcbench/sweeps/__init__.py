"""Carrying out a whole suite, here or on a cluster, and nothing twice."""
