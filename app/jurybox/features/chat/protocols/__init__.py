"""The three protocols in which a chat arrives. Each translates to and from the inner form in `conversation.py`."""
