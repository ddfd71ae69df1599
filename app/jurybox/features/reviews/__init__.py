"""The trust gate: a report's evidence, an optional panel and a person's answers, decided and logged."""
