"""What is done for panels unasked: keeping their gauges fresh, and refitting them."""
