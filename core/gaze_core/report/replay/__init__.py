"""A replay as files: foveated frames, a plan, a timeline, a table and a page that plays them."""
