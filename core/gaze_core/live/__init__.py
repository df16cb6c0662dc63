"""Follow panels while a designer moves them: their forecast, and their hold on their mounts."""
