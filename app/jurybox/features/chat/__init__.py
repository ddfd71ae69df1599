"""Answers requests in OpenAI's and Anthropic's chat protocols by an ensemble's vote."""
