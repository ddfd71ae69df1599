"""OpenAI's chat protocol, answered by an ensemble's vote."""
