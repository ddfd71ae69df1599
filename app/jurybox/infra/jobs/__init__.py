"""Jobs: work that outlives a request. A job's state is its row in the database; Redis only wakes the workers."""
