"""One module a task: its method base class, batching and inference."""
