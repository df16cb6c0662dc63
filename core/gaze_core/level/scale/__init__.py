"""How large a level really is, from all in it that has a human size."""
