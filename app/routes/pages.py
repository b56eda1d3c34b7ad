"""The pages and their assets."""

from fastapi import APIRouter, FastAPI

router = APIRouter(include_in_schema=False)


def mount_assets(app: FastAPI) -> None:
    """Serve the static folder."""
