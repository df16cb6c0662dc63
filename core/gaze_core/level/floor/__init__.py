"""From triangles to the visitors' floor, its rooms and its walking network."""
