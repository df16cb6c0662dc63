"""Blender's data as plain values: units, roles, meshes, materials, and a temporary scene."""
