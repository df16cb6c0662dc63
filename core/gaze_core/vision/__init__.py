"""Foveation, the objects in a view and visual search."""
