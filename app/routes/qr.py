"""POST /qr: a link as a QR code."""

import segno
from fastapi import APIRouter, Response

from app.routes.experiments import json_response
from app.store import Store
from app.work.route import add_job_route
from core.messages import Refusal
from core.progress import claim
from core.settings.fields import Block, Part, setting

router = APIRouter(tags=["export"])

# The largest code, version 40, at its lowest level of error correction.
MOST_BYTES = 2_953
_SECONDS_PER_BYTE = 6e-5


class QrRequest(Block):
    link: str = setting(..., "Link", "The address that the code opens.", min_length=1)


class QrCode(Part):
    image: str
    """An SVG image as a data: URL, black on white, with its quiet margin."""
    modules: int
    """The squares along one side. The more there are, the nearer a camera has to be."""


def _run(request: QrRequest, _: Store) -> Response:
    link = request.link.encode()
    if len(link) > MOST_BYTES:
        raise Refusal(
            f"This link is too long for a QR code: it has {len(link):,} characters, and a code "
            f"holds {MOST_BYTES:,}. Send the link itself, or use fewer drawn points or features.",
            "link",
            code="link_too_long",
        )
    claim(len(link) * _SECONDS_PER_BYTE, "Send the link itself.", "link")
    code = segno.make_qr(link, error="L", mode="byte")
    image = code.svg_data_uri(light="white", omitsize=True)
    return json_response(QrCode(image=image, modules=len(code.matrix)).model_dump_json().encode())


add_job_route(
    router,
    "/qr",
    QrRequest,
    _run,
    {"The lab at degree 9": {"link": "http://127.0.0.1:8000/#model.degree=9"}},
    response_model=QrCode,
    name="qr",
    summary="Draw a link as a QR code",
    description="The link is posted, to keep it out of access logs. It is not stored or opened.",
)
