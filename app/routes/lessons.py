"""The list of lessons, and each lesson's page."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from app.config import Config
from app.launch import CannotStart
from app.lessons.library import library
from app.routes.catalog import lessons_of, setting_paths
from app.routes.pages import page

router = APIRouter(include_in_schema=False)


def check_folder(config: Config) -> None:
    """Read a lecturer's lessons at the start, so that their mistakes are in the log at once."""
    if folder := config.lessons_dir:
        if not folder.is_dir():
            raise CannotStart(f"FITSCOPE_LESSONS_DIR is {folder}, which is not a folder.")
        library(folder, setting_paths())


@router.get("/lessons")
def lesson_list(request: Request) -> Response:
    return page(request, "lessons.html", library=lessons_of(request))


@router.get("/lessons/")
async def shortened_address() -> Response:
    """What is left of a lesson's address once its name is deleted."""
    return RedirectResponse("../lessons", 308)


@router.get("/lessons/{name}")
def lesson(request: Request, name: str) -> Response:
    found = lessons_of(request)
    if name not in found.lessons:
        response = page(request, "lessons.html", root="../", library=found, missing=name)
        response.status_code = 404
        return response
    order = [None, *found.lessons.values(), None]
    number = list(found.lessons).index(name) + 1
    before, current, after = order[number - 1 : number + 2]
    return page(
        request, "lesson.html", "../", lesson=current, number=number, before=before, after=after
    )
