"""Questions about voting that store nothing: diagnosis, advice and the size of a jury."""
