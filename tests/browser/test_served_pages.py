"""The API's page under the content security policy, and the requests of the load benchmark."""

from playwright.sync_api import expect

from benchmarks.load import lab_requests


def test_an_example_runs_from_the_api_page(open_lab):
    page = open_lab(path="docs").page
    page.locator(".opblock-summary", has_text="Fit one model").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table .response .response-col_status")).to_have_text("200")
    expect(page.locator(".live-responses-table")).to_contain_text("coefficients")


def test_the_load_benchmark_asks_what_the_lab_asks(lab):
    def note(request):
        if request.method == "POST":
            sent.append(lab.asks(request))

    sent = []
    lab.page.on("request", note)
    mirrored = lab_requests(seed=7, degree=5, lam=0.02)
    lab.set({block: mirrored[0][1][block] for block in ("data", "model", "split")})
    (batch,) = sent
    assert [ask for ask in batch if ask not in mirrored] == []
    assert [ask for ask in mirrored if ask not in batch] == []
