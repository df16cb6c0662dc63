"""The one error that is the user's to fix."""


class BadInput(ValueError):
    """One sentence that gives the cause and the remedy. The command line prints it and exits 2."""
