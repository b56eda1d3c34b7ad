"""The API's documentation, with no inline script and nothing from another host."""

from fastapi import APIRouter, FastAPI, Response
from fastapi.responses import HTMLResponse
from starlette.staticfiles import StaticFiles

router = APIRouter(include_in_schema=False)

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>API · Fitscope</title>
<link rel="icon" href="swagger/favicon.png">
<link rel="stylesheet" href="swagger/swagger-ui.css">
<nav class="swagger-ui"><p class="wrapper"><a href="./">Back to the lab</a></p></nav>
<main id="api"></main>
<script src="swagger/swagger-ui-bundle.js"></script>
<script src="docs.js" type="module"></script>
</html>
"""
# The API is wherever this page is, so examples run under any path prefix.
_SCRIPT = """const spec = await (await fetch("openapi.json")).json();
spec.servers = [{ url: new URL(".", location.href).href }];
SwaggerUIBundle({ spec, dom_id: "#api", deepLinking: true, tryItOutEnabled: true });
"""


@router.get("/docs")
async def page() -> Response:
    return HTMLResponse(_PAGE)


@router.get("/docs.js")
async def script() -> Response:
    return Response(_SCRIPT, media_type="text/javascript")


def mount_assets(app: FastAPI) -> None:
    app.mount("/swagger", StaticFiles(packages=[("fastapi_offline", "static")]))
