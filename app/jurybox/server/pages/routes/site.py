"""What holds no data, and so needs no key: redirects, style sheets and `/docs`."""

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
    return RedirectResponse(links_of(call).to("/ui", **call.query_params))


@routes.open("/ui/{path:path}/")
async def drop_slash(call: Call, path: str) -> Response:
    return RedirectResponse(links_of(call).to(f"/ui/{path}", **call.query_params))


@routes.open("/ui/static/{name}")
async def get_asset(call: Call, name: str) -> Response:
    if (asset := assets.load().get(name)) is None:
        raise NotFound(f"There is no file {quote(name)}.")
    # During an upgrade, an old replica may be asked for a new page's file.
    caching = "max-age=31536000, immutable" if call.query_params.get("v") == asset.digest else "no-cache"
    return Response(asset.content, headers={"Cache-Control": caching}, media_type=asset.media_type)


@routes.open("/docs")
async def show_docs(call: Call) -> Response:
    return respond(render("docs", links_of(call)), policy=SWAGGER_POLICY)
