"""Ensembles: jurybox puts a question to several models itself, and counts their replies as an election."""
