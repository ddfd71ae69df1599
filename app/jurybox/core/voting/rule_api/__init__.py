"""The interface of a voting rule: what it is given, what it returns, and what it declares about itself."""
