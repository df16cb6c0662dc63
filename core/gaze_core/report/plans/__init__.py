"""A plan of each storey."""
