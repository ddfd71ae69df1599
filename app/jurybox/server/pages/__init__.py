"""The pages that a browser is shown: those under `/ui`, and `/docs`."""
