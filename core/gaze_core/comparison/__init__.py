"""Two hangs side by side: which panel is which, and what was gained, with its range."""
