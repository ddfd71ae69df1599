"""The voting rules, in a file each. A rule is a function from a profile to a verdict, and `registry` lists them."""
