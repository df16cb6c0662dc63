"""Learn from a studio's playtests, starting from a shipped model."""
