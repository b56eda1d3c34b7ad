"""One route for each experiment."""

from fastapi import APIRouter

router = APIRouter(tags=["experiments"])
