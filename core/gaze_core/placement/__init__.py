"""The brief, costs, moves and the annealer."""
