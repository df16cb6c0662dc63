"""The objects that the add-on hangs: make them, read them back, and tell which were edited."""
