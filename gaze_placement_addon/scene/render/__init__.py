"""Pictures of the open scene: previews, and the views for visual search."""
