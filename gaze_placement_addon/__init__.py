"""Gaze Placement for Blender."""
