"""Whatever the lab offers must work: a refusal is a console error, and fails the test."""

import httpx
import pytest
from playwright.sync_api import expect

from core.data.generators import GENERATORS
from core.settings.model import KINDS

PANELS = ["fit", "cv", "biasvar", "path"]
QUICK = "biasvar.resamples=4&cv.folds=3&split.test=0.2"
NAMES = ["<b>x</b>", "$x$", "%{y}", "m^2*2"]


def assert_drawn(lab):
    lab.settle()
    expect(lab.page.locator(".failed")).to_have_count(0, timeout=1)
    for name in PANELS:
        assert lab.panel(name).locator(".trace").count() > 0, name
        summary = lab.evaluate("panels[argument].drawing.summary", name)
        assert summary.endswith(".")
        assert not any(word in summary for word in ["undefined", "NaN", "null", "–", "∞"]), summary
        assert all(lab.table(name).values())


def each_view(lab):
    for name in PANELS:
        for tab in lab.panel(name).get_by_role("radio").all():
            tab.check()
            assert_drawn(lab)
            yield lab.panel(name)


def choices(menu):
    for value in menu.locator("option").evaluate_all("(all) => all.map((one) => one.value)"):
        menu.select_option(value)
        yield value


def test_every_generator(open_lab):
    lab = open_lab(QUICK)
    tiles = lab.page.locator(".thumbnails").get_by_role("radio").all()
    assert len(tiles) == len(GENERATORS) + 1
    for tile in tiles:
        tile.check()
        assert_drawn(lab)


def test_every_kind_of_model_with_and_without_descent(open_lab):
    seen = set()
    for data in ["data.function=sine", "data.function=blobs&data.n=40"]:
        lab = open_lab(f"{QUICK}&{data}")
        for kind in choices(lab.page.get_by_role("combobox", name="Model", exact=True)):
            seen.add(kind)
            assert_drawn(lab)
            if kind not in ("formula", "network"):
                for on in (True, False):
                    lab.page.get_by_role("switch", name="Gradient descent").set_checked(on)
                    assert_drawn(lab)
    assert seen == set(KINDS)


def test_every_axis(open_lab):
    model = "model.penalty=elastic_net&model.lambda=0.01&model.descent.epochs=40"
    lab, seen = open_lab(f"{QUICK}&{model}"), set()
    for kind in ["polynomial", "spline"]:
        lab.set({"model.kind": kind})
        for axis in choices(lab.panel("cv").get_by_role("combobox")):
            assert_drawn(lab)
            seen.add(axis)
            assert lab.evaluate("panels.biasvar.shown.answers.biasvar.over") == axis
    assert seen == {"degree", "size", "lambda", "l1_ratio", "epochs", "dropout", "n", "model"}


@pytest.mark.parametrize(
    "state",
    [
        "model.descent.seed=0&split.validation=0.2",
        "data.function=threshold&model.degree=1",
        "data.function=xor&data.n=60&model.degree=2&model.penalty=ridge&model.lambda=0.01",
        "data.function=sparse_linear&model.penalty=lasso&model.lambda=0.1",
        "data.source=table&data.id=breast_cancer&model.penalty=ridge&model.lambda=0.1",
        "model.kind=formula",
    ],
)
def test_every_view(open_lab, state):
    assert len(list(each_view(open_lab(f"{QUICK}&{state}")))) >= 6


def test_every_example(lab):
    for example in lab.page.locator("#examples button").all():
        lab.page.get_by_role("button", name="Examples").click()
        example.click()
        assert_drawn(lab)


def test_settings_without_a_meaning_are_withdrawn(open_lab):
    lab = open_lab(f"{QUICK}&model.kind=formula")
    expect(lab.slider("λ")).to_be_hidden()
    lab.page.get_by_role("radio", name="Moons").check()
    assert_drawn(lab)
    menu = lab.page.get_by_role("combobox", name="Model", exact=True)
    expect(menu).to_have_value("polynomial")
    expect(menu).not_to_contain_text("formula")


def test_a_model_can_join_and_leave_the_comparison(open_lab):
    lab = open_lab(f"{QUICK}&sweep.over=model&model.kind=fourier&model.size=3")
    before = lab.table("cv")["Model"]
    lab.page.get_by_role("button", name="Add current").click()
    assert lab.settle().table("cv")["Model"][:-1] == before
    lab.page.get_by_role("button", name="Remove").click()
    assert lab.settle().table("cv")["Model"] == before
    assert lab.click_chart("cv", 0, 0.01).state()["model"] == {"kind": "polynomial", "degree": 1}


def test_names_show_as_typed(open_lab):
    lab = open_lab(QUICK)
    x = [[i, i * 7 % 11, i * 5 % 13, i % 4] for i in range(30)]
    lab.set({"data": {"source": "inline", "x": x, "y": [sum(row) for row in x], "names": NAMES}})
    lab.set({"view.fit": "weights"})
    for name in NAMES:
        for place in ["#panel-fit .stage > .chart", "#panel-path .chart", "#equation"]:
            expect(lab.page.locator(place)).to_contain_text(name)
        lab.set({"data.x": [row[0] for row in x], "data.names": [name], "view.fit": "fit"})
        expect(lab.panel("fit").locator(".xtitle")).to_have_text(name)
        lab.set({"data.x": x, "data.names": NAMES, "view.fit": "weights"})


def test_any_control_and_figure_can_stand_alone_with_a_state_of_their_own(lab):
    lab.page.evaluate("""async () => {
        const {Store} = await import('./static/js/state/store.js');
        const {mountControl} = await import('./static/js/controls/index.js');
        const {FigureView} = await import('./static/js/charts/view.js');
        const box = Object.assign(document.createElement('div'), {id: 'own'});
        document.body.append(box);
        const store = new Store({data: {function: 'linear', noise: 0}, model: {degree: 0}});
        mountControl(box, store, 'model.degree');
        new FigureView(box, store, 'fit');
    }""")
    own = lab.page.locator("#own")
    own.get_by_role("slider").fill("1")
    expect(own.locator(".summary")).to_contain_text("R² = 1")
    assert lab.state()["model"]["degree"] == 8


def test_dates_stay_put_in_any_time_zone(open_lab, server):
    rows = "".join(f"2024-03-{day:02},{day * day}\n" for day in range(1, 11))
    file = {"file": f"day,m^2*2\n{rows}"}
    table = httpx.post(f"{server}datasets", files=file, trust_env=False).json()["id"]
    state = f'data.source=table&data.id="{table}"&data.features=["day"]&model.degree=1'
    lab = open_lab(state, timezone_id="Asia/Tokyo").set({"model.degree": 2})
    chart = lab.panel("fit").locator(".stage > .chart")
    expect(chart.locator(".ytitle")).to_have_text("m^2*2")
    first, curve = (chart.locator(mark).first.bounding_box() for mark in (".point", ".js-line"))
    assert curve["x"] == pytest.approx(first["x"] + first["width"] / 2, abs=3)


def test_a_moved_line_is_where_a_full_redraw_puts_it(lab):
    def outline():
        return (
            lab.panel("fit")
            .locator(".js-line")
            .last.evaluate(
                """(line) => [0.1, 0.5, 0.9].map(
                (share) => line.getPointAtLength(share * line.getTotalLength()).y)"""
            )
        )

    first = outline()
    lab.set({"model.degree": 2})
    moved = outline()
    lab.set({"view.truth": False})
    assert moved == pytest.approx(outline(), abs=0.05)
    assert moved != pytest.approx(first, abs=1)


def test_a_large_sample_says_that_only_some_rows_are_drawn(open_lab):
    lab = open_lab(f"{QUICK}&data.n=4000&view.expanded=fit")
    expect(lab.panel("fit").locator(".legend")).to_contain_text("1,500 of 4,000 rows drawn")
