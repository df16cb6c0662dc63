"""One module for each section of the sidebar, with the operators that it alone uses."""
