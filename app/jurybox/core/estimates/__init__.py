"""How good a system is: shares, mean grades and ratings, with intervals."""
