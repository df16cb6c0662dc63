"""The cost of a hang, and the reversible-jump annealer that lowers it. All here works on arrays of sites."""
