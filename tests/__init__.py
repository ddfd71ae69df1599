"""A package, so that a dependency which installs its own `tests` cannot take this name."""
