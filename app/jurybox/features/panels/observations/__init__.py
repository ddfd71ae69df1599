"""Each of a panel's elections, reduced once to what its statistics need.

The table follows the audit log by a cursor for each panel, off the path of a request. A reader first catches it up, so
it sees what it has just written. It holds nothing that the log does not, and can be rebuilt from it at any time.
"""
