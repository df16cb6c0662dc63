"""The base operators, and those that several sections of the sidebar use."""
