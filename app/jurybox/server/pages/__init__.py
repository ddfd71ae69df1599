"""What a browser is shown: the read-only pages under `/ui`, and `/docs`."""
