"""Serves the estimates and leaderboards that say how good a system is."""
