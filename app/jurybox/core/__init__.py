"""Plain computation: no I/O, clock or web framework."""
