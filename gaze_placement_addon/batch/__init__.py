"""Many levels, each in a process of its own. Only that process loads Blender."""
