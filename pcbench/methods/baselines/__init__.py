"""Trivial methods: the floor of every table."""
