"""POST /qr: a link as a QR code."""

import segno
from fastapi import APIRouter

from core.messages import Refusal
from core.settings.fields import Block, Part, setting

router = APIRouter(tags=["export"])

# The largest code, version 40, at its lowest level of error correction.
MOST_BYTES = 2_953


class QrRequest(Block):
    link: str = setting(..., "Link", "The address that the code opens.", min_length=1)


class QrCode(Part):
    image: str
    """An SVG image as a data: URL, black on white, with its quiet margin."""
    modules: int
    """The squares along one side. The more there are, the nearer a camera has to be."""


@router.post("/qr", summary="Draw a link as a QR code")
def qr(request: QrRequest) -> QrCode:
    """The link is posted, which keeps it out of access logs. It is neither stored nor opened."""
    link = request.link.encode()
    if len(link) > MOST_BYTES:
        raise Refusal(
            f"This link is too long for a QR code: it has {len(link):,} characters, and a code "
            f"holds {MOST_BYTES:,}. Send the link itself, or use fewer drawn points or features.",
            "link",
            code="link_too_long",
        )
    code = segno.make_qr(link, error="L", mode="byte")
    image = code.svg_data_uri(light="white", omitsize=True)
    return QrCode(image=image, modules=len(code.matrix))
