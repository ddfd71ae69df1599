"""What a browser is shown: the pages under `/ui`, and `/docs`."""
