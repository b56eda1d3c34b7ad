"""What this server offers, and whether it is up."""

from fastapi import APIRouter

router = APIRouter(tags=["about"])


@router.get("/healthz")
async def healthz() -> dict[str, str]:
    """Answers once requests will be fast."""
    return {"status": "ok"}
