"""Seeded generators that write real data sets' layouts."""
