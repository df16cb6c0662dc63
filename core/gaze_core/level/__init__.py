"""Triangles and rays; the walkable floor; wall sites."""
