"""Every setting, declared once; the TOML brief; the venues."""
