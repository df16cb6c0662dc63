"""Change a hang as little as an edit allows."""
