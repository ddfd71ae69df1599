"""The routes that hold no data, and so need no key: redirects, static files and `/docs`."""

from starlette.responses import RedirectResponse, Response

from jurybox.core.errors import quote
from jurybox.infra.errors import NotFound
from jurybox.infra.web.call import Call
from jurybox.server.pages import assets
from jurybox.server.pages.rendering import render
from jurybox.server.pages.web import SWAGGER_POLICY, PageRoutes, links_of, respond

routes = PageRoutes()


@routes.open("/")
@routes.open("/ui/")
@routes.open("/ui/elections")
async def go_home(call: Call) -> Response:
    """Redirect to the list of elections, keeping the query."""
    return RedirectResponse(links_of(call).to("/ui", **call.query_params))


@routes.open("/ui/{path:path}/")
async def drop_slash(call: Call, path: str) -> Response:
    """Redirect an address that ends in a slash to the same address without it."""
    return RedirectResponse(links_of(call).to(f"/ui/{path}", **call.query_params))


@routes.open("/ui/static/{name}")
async def get_asset(call: Call, name: str) -> Response:
    """Serve a static file. A browser may cache it for good if the address holds the file's current digest."""
    if (asset := assets.load().get(name)) is None:
        raise NotFound(f"There is no file {quote(name)}.")
    # During an upgrade, an old replica may be asked for a new page's file.
    caching = "max-age=31536000, immutable" if call.query_params.get("v") == asset.digest else "no-cache"
    return Response(asset.content, headers={"Cache-Control": caching}, media_type=asset.media_type)


@routes.open("/docs")
async def show_docs(call: Call) -> Response:
    """Show the API's interactive documentation."""
    return respond(render("docs", links_of(call)), policy=SWAGGER_POLICY)
