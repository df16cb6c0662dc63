"""What the sections of the sidebar draw with."""
