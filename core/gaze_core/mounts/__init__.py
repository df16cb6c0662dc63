"""Where a panel can go: one module for each kind of mount."""
