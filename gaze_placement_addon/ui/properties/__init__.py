"""What a .blend stores: the brief, the last result and the search question."""
