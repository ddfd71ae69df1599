"""The background work for panels: keeping their gauges and drift up to date, and refitting them."""
