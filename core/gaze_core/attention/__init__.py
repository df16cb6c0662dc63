"""Features, the gaze model, crowding and training."""
