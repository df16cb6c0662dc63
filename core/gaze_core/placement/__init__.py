"""A task goes in and a hang comes out. Start at `placer.py`."""
