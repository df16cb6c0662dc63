"""A studio's own model in place of the generated panel: find it, and find its face."""
