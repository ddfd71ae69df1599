"""What every rule is given and returns, and what it declares about itself."""
