"""The core holds jurybox's plain computation, with no I/O, clock or web framework."""
