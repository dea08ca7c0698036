"""Comparison tables of measured and quoted figures."""
