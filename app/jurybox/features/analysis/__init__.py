"""The routes that answer questions about voting and store nothing: analysis, advice and the size of a jury."""
