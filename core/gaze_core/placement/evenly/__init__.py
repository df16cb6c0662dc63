"""The yardstick of every hang: the same panels at even steps, as hung with no forecast."""
