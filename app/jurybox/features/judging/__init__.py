"""Judges a file of responses: every member's vote on each row and criterion, written as recorded votes."""
