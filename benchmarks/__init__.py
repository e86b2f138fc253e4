"""Measurements. Run each from the root of the project, as `python -m benchmarks.NAME DATA`."""
