"""Work on a level file with no window, for the commands and the batch alike."""
