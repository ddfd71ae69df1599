"""The parts of the benchmark of breadth: the shapes of data, the features, and a case on which to time them."""
