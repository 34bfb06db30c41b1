"""Benchmarks. `./run bench NAME` runs `bench/NAME.py` as a module; what they share is in `base`."""
