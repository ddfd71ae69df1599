"""Throw-away servers and a stand-in for a model provider, which the benchmarks and the tests both use."""
