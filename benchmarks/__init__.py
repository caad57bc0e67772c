"""Measurements of speed, size and strength. Run each with `python -m benchmarks.NAME`."""
