"""What lasts while one file is open and is never saved."""
