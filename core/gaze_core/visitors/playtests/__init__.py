"""Recorded visitors: dwell tables, and tracks of poses or gaze."""
