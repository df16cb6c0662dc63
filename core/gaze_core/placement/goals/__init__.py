"""What each group wants, how that is measured, and what it got."""
