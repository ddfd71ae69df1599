"""Counts an election, stores it, and only then replies. Every other feature holds its elections through here."""
