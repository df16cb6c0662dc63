"""Facades and barriers, found by looking from the ways. Start at `bays.py` and `barriers.py`."""
