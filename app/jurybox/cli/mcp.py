"""The command `jurybox mcp`, which offers the voting rules to a model as tools."""

from importlib.util import find_spec

import typer

from jurybox.infra.errors import Misconfigured

app = typer.Typer()


@app.command()
def mcp() -> None:
    """Serve the rules as MCP tools over standard input and output. It uses no network, files or secrets."""
    if find_spec("mcp") is None:
        raise Misconfigured(
            "The MCP server needs a package that is not installed. Install it with: pip install 'jurybox[mcp]'"
        )
    from jurybox.infra.settings import Settings
    from jurybox.mcp.server import serve

    serve(Settings.load().limits)
