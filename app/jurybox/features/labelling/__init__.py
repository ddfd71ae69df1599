"""Gathers outcomes from people through samples, sheets and queues, and publishes them in a feed."""
