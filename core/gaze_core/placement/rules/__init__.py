"""What a hang must obey, and the order in which the defaults among that give way."""
