"""Measurements for docs/figures.md. Run one with `make benchmark ARGS=NAME`."""
