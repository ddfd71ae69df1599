"""Setting and finding a panel's task."""
