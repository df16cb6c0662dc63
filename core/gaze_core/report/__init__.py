"""JSON, CSV, HTML and plans."""
