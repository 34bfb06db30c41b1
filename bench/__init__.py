"""Benchmarks. `./run bench NAME` awaits `measure(database_url)` of `bench/NAME.py`; what they share is in `base`."""
