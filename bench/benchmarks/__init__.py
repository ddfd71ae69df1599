"""One file for each benchmark. Its docstring is its help, and `python -m bench NAME` calls its `measure(run)`."""
