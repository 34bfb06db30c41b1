"""What `bench/bounds.py` sends: sessions at their limits, and the costliest requests that they take."""
