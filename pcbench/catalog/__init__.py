"""Tasks, benchmarks and method cards, read from YAML into typed specs."""
