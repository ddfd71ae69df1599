"""The tools with which features declare and answer HTTP routes."""
