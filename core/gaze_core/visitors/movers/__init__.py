"""How people move: one module for each way. Start at `movers.py`."""
