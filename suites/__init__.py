"""The suites that fill the surveys' tables."""
