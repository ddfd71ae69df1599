"""Getting outcomes: samples, sheets, queues and the feed."""
