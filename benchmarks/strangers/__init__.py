"""Seeded levels with a known answer, made as strangers make them, and the share that is right."""
