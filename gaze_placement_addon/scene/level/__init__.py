"""Read the open scene as a `Level`."""
