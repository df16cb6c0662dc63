"""Forecast attention for objects that hang already."""
