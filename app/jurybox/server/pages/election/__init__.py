"""Builds the page of one election."""
