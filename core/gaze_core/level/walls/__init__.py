"""From the floor to the bare wall in sight of it."""
