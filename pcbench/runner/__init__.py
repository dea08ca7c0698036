"""Plans, trains, evaluates and probes a run, whatever its task and method."""
