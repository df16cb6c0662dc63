"""Visitors who do not know the way: where they must choose, and what signs tell them."""
