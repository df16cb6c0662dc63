"""The spatial, semantic and combined search models, and how they are tuned."""
