"""How well the forecasts agree with real people, and with the full simulation."""
