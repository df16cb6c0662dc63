"""Read a level, write panels, render."""
