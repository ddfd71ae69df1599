"""The benchmarks behind the manual's figures. `python -m bench --help` lists them."""
