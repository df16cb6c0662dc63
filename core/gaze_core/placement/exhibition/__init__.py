"""A curator's list of works, hung in order along the route."""
