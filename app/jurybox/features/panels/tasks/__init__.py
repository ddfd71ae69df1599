"""Sets and finds a panel's task."""
