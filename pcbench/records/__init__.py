"""The record of a run, its keys, its store and its statistics."""
