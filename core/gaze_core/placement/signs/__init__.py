"""The fewest direction signs that get first-time visitors there."""
