"""One file for each rule: a function from a profile to a verdict. `registry` lists them."""
