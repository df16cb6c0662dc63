"""The ways of an open level, from a coarse scan. Start at `outdoors.py`."""
