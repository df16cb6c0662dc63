"""Open and save levels, and export panels."""
