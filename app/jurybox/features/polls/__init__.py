"""Polls: ballots that arrive one by one, until the poll closes into an ordinary election."""
