"""How much independent evidence stands behind a report, and what should happen next."""
