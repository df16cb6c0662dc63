"""The errors that are the user's to fix."""


class BadInput(ValueError):
    """One sentence that gives the cause and the remedy. The command line prints it and exits 2."""


class WrongVenue(BadInput):
    """The level is not of the venue's kind, so what the venue expects of its size tells nothing."""
