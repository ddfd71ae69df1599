"""What features use to declare and answer HTTP routes."""
