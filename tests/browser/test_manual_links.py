"""The manual's links and JavaScript, in a browser."""

import json
from contextlib import suppress

from playwright.sync_api import expect

from tests.manual import codes, examples

IMPORTS = {"Store": "state/store", "mountControl": "controls/index", "FigureView": "charts/view"}


@examples("link")
def test_a_link_opens_with_the_settings_that_it_names(open_lab, code):
    path, _, fragment = code.rpartition("#")
    lab = open_lab(fragment, path.lstrip("/"))
    if fragment.isdecimal():
        expect(lab.page.locator(".step").nth(int(fragment) - 1)).to_be_visible()
        return
    for key, value in (pair.split("=") for pair in fragment.split("&")):
        with suppress(ValueError):
            value = json.loads(value)
        block, name = key.split(".")
        assert lab.state()[block][name] == value


def test_the_javascript_draws_a_figure_and_a_control(lab):
    imports = "".join(
        f"const {{{name}}} = await import('./static/js/{file}.js');"
        for name, file in IMPORTS.items()
    )
    for k, code in enumerate(codes("script")):
        lab.page.evaluate(f"""async () => {{
            {imports}
            const stage = Object.assign(document.createElement('div'), {{id: 'own-{k}'}});
            const sidebar = document.body.appendChild(stage);
            {code}
        }}""")
        expect(lab.page.locator(f"#own-{k}").get_by_role("slider")).to_be_visible()
        expect(lab.page.locator(f"#own-{k} .summary")).to_contain_text("degree")
