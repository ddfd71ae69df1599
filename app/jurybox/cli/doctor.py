"""`jurybox doctor`."""

import typer

app = typer.Typer()
