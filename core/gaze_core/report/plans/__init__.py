"""A plan of each storey, or one map of an open level."""
