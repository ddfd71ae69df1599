"""From a history of outcomes to a frozen calibration. Only fitting needs SciPy; deciding is plain Python."""
