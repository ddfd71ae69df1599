"""The logic of a review: how much independent evidence stands behind a fact-check, and what should happen next."""
