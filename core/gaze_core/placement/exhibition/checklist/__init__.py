"""Read a list of works as museums and galleries keep it."""
