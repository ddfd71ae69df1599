"""Work that outlives a request. A job's row in the database is the truth; Redis only says when to look."""
