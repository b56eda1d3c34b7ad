"""The Chromium that benchmarks, screenshots and browser tests drive."""

import os
import shutil

from playwright.sync_api import Browser, Playwright


def launch(playwright: Playwright) -> Browser:
    """The one that FITSCOPE_CHROMIUM names, else one on PATH, else Playwright's own."""
    on_path = map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])
    chromium = os.environ.get("FITSCOPE_CHROMIUM") or next(filter(None, on_path), None)
    return playwright.chromium.launch(executable_path=chromium)
