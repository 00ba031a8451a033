"""One module a suite. Each has `run(tasks)`, which yields tables."""
