"""A poll gathers ballots one by one, until it closes into an ordinary election."""
