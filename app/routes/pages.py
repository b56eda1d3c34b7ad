"""The pages and their assets."""

from typing import Any
from urllib.parse import quote

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.templating import Jinja2Templates

from app.assets import PLOTLY_URL, FreshFiles, folder, plotly_response
from app.routes.catalog import get_catalog

router = APIRouter(include_in_schema=False)
_STATIC = folder("static")
_templates = Jinja2Templates(folder("templates"))
# Chromium asks again for a linked icon each time that the lab rewrites its address.
_FAVICON = "data:image/svg+xml," + quote((_STATIC / "icon.svg").read_bytes())
_templates.env.globals["favicon"] = _FAVICON


def page(request: Request, template: str, root: str = "./", **context: Any) -> Response:
    """`root` leads from this page back to the lab, so that no URL depends on a path prefix."""
    shared = {
        "root": root,
        "plotly": PLOTLY_URL,
        "catalog": get_catalog(request).model_dump(mode="json"),
    }
    return _templates.TemplateResponse(
        request, template, shared | context, headers={"Cache-Control": "no-cache"}
    )


@router.get("/")
def lab(request: Request) -> Response:
    # Naming the modules up front saves a round trip for each level of imports.
    modules = sorted(path.relative_to(_STATIC).as_posix() for path in _STATIC.rglob("*.js"))
    return page(request, "lab.html", modules=[m for m in modules if "/lessons/" not in m])


@router.get(f"/{PLOTLY_URL}")
def plotly(request: Request) -> Response:
    return plotly_response(request)


def mount_assets(app: FastAPI) -> None:
    app.mount("/static", FreshFiles(directory=_STATIC))
