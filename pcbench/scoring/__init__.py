"""One evaluator a task, with its prediction files."""
