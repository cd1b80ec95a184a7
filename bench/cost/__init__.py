"""The measurements behind `python -m bench.speed`."""
