"""Reviews, which decide and log what to do about a fact-checked answer, from its evidence, judges and people."""
