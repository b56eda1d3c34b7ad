"""Reading lesson files, the claim language, and the lessons' routes."""

import json
from html.parser import HTMLParser

import pytest

from app.launch import CannotStart
from app.lessons.claims import compile_claim, failures, stands
from app.lessons.library import library
from app.lessons.offers import FIGURES
from app.lessons.prose import paragraphs
from app.lessons.schema import Mistake
from app.routes.catalog import setting_paths
from tests.manual import ROOT, codes, examples, write_lessons

GUIDE = (ROOT / "docs" / "writing-lessons.md").read_text(encoding="utf-8")
(EXAMPLE,) = codes("lesson")
BUILTIN = library(None, setting_paths())


@pytest.fixture
def folder(tmp_path):
    return write_lessons(tmp_path)


@pytest.fixture
def step(folder):
    return library(folder, setting_paths()).lessons["noise"].steps[0].written


def elements(page):
    """Each tag, with its attributes."""
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(str(page))
    return found


def test_there_are_nineteen_lessons_and_every_step_has_claims():
    assert (len(BUILTIN.lessons), BUILTIN.mistakes) == (19, [])
    assert all(step.claims for lesson in BUILTIN.lessons.values() for step in lesson.steps)


def test_the_guides_cover_every_figure_and_lesson():
    teaching = (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")
    assert [name for name in FIGURES if f"`{name}`" not in GUIDE] == []
    titles = [f"{k} {lesson.title}" for k, lesson in enumerate(BUILTIN.lessons.values(), 1)]
    assert [title for title in titles if title not in teaching] == []


def test_the_catalog_and_the_list_lead_to_every_lesson(client):
    lessons, listed = client.get("/catalog").json()["lessons"], client.get("/lessons").text
    assert [lesson["name"] for lesson in lessons] == list(BUILTIN.lessons)
    for lesson in lessons:
        assert f'href="./lessons/{lesson["name"]}"' in listed
        page = elements(client.get(f"/lessons/{lesson['name']}").text)
        assert sum(found.get("class") == "step" for _, found in page) == len(lesson["steps"])
        links = [found[key] for _, found in page for key in ("href", "src") if key in found]
        assert all(link.startswith(("../", "#", "data:image/svg+xml,")) for link in links)


def test_an_unknown_lesson_leads_to_the_list(client):
    response = client.get("/lessons/<b>none")
    assert response.status_code == 404
    assert "&lt;b&gt;none" in response.text
    assert 'href="../lessons/ridge"' in response.text
    assert client.get("/lessons/", follow_redirects=True).url.path == "/lessons"


def test_a_folder_adds_replaces_and_follows_edits(make_client, folder):
    (folder / "ridge.toml").write_text(EXAMPLE.replace('"Week 3"', '"Fitting"'), "utf-8-sig")
    client = make_client(lessons_dir=folder)
    lessons = client.get("/catalog").json()["lessons"]
    assert len(lessons) == 20
    assert (lessons[3]["name"], lessons[3]["title"]) == ("ridge", "Noise")
    assert (lessons[-1]["name"], lessons[-1]["steps"]) == (
        "noise",
        ["Twice the noise", "The floor"],
    )
    (folder / "20-noise.toml").write_text(EXAMPLE.replace("The floor", "The bottom"), "utf-8")
    assert "The bottom" in client.get("/lessons/noise").text


def test_a_missing_folder_stops_the_start(make_client, tmp_path):
    with pytest.raises(CannotStart, match="FITSCOPE_LESSONS_DIR"):
        make_client(lessons_dir=tmp_path / "nowhere")


@pytest.mark.parametrize(
    ("old", "new", "field", "words"),
    [
        ('title = "Noise"', "title = Noise", "", "line 1"),
        ("summary =", "sumary =", "sumary", "no such field"),
        ('try = "Move the degree."', "", "steps[2].try", "required"),
        ("answer = 2", "answer = 3", "steps[1].answer", "only 2"),
        ("model.degree = 5", "model.degree = 99", "model.degree", "at most 30"),
        ("model.degree = 5", "model.degre = 5", "model.degre", "degre"),
        ("model.degree = 5", "model.lambda = 1", "model.lambda", "needs a penalty"),
        ("model.degree = 5", "cv.seed = -1", "cv.seed", "at least 0"),
        ("model.degree = 5", "view.top = nan", "view.top", "finite"),
        ('"sine"', '"sinus"', "data.function", "no generator"),
        ("noise = 0.6", "noise = -1", "steps[1].cases.loud.data.noise", "at least 0"),
        ("covered = true", "split.test = 2", "steps[1].charts[2].split.test", "less than 1"),
        ('"bundle"', '"bundel"', "steps[2].charts[1].figure", "bundle"),
        ('"bundle"', '"parts"', "steps[2].charts[2].name", "own name"),
        ("cases.loud", "cases.lambda", "steps[1].cases.lambda", "another"),
        ('["model.degree"]', '["degree"]', "steps[2].controls[1]", "no control"),
        ("{loud.scores.", "{lound.scores.", "steps[1].explanation", "not a chart"),
        ("true_error}.", "true}.", "steps[1].explanation", 'no field "true"'),
        (":3}", ":.3f}", "steps[2].explanation", "digits"),
        (r"\ge", r"\gee", "steps[1].formula", "unknown command"),
        (r"\ge", r"\left(", "steps[1].formula", "cannot be read"),
        ("> parts.noise)", "> parts.noise", "steps[2].claims[1]", "cannot be read"),
        ("all(parts", "open(parts", "steps[2].claims[1]", "cannot be part"),
        ("all(parts.total > parts.noise)", "parts.total", "steps[2].claims[1]", "true or false"),
    ],
)
def test_a_mistake_is_reported_with_its_file_and_field(folder, old, new, field, words):
    assert old in EXAMPLE
    (folder / "20-noise.toml").write_text(EXAMPLE.replace(old, new, 1), encoding="utf-8")
    found = library(folder, setting_paths())
    (mistake,) = found.mistakes
    assert mistake.startswith(f"20-noise.toml: {field}")
    assert words in mistake
    assert list(found.lessons) == list(BUILTIN.lessons)


@examples("lesson mistake")
def test_the_guides_mistake_is_reported_as_it_shows(folder, code):
    (folder / "20-noise.toml").write_text(f"{EXAMPLE}\nmodel.degree = 31", encoding="utf-8")
    assert library(folder, setting_paths()).mistakes == [code]


def test_mistakes_are_logged_at_the_start_and_listed(make_client, folder, caplog):
    (folder / "latin.toml").write_bytes('title = "Größe"'.encode("cp1252"))
    client = make_client(lessons_dir=folder)
    assert "latin.toml: Save the file as UTF-8." in caplog.text
    assert "latin.toml: Save the file as UTF-8." in client.get("/lessons").text


@pytest.mark.parametrize(
    "text",
    [
        "<script>go()</script> <img src=x onerror=go()>",
        "[here](javascript:go()) ![x](javascript:go())",
        r"$\text{<script>go()</script>}$",
        r"$\text{&lt;img src=x onerror=go()&gt;}$",
        r'$\href{javascript:go()}{x} \style{color:red}{y} \hspace{1" onclick="go()}$',
    ],
)
def test_a_lecturers_text_stays_text(step, text):
    for tag, attributes in elements(paragraphs(text, step)):
        assert tag == "p" or tag.startswith("m")
        assert set(attributes) <= {"display", "width", "stretchy", "lspace", "rspace"}


def test_titles_and_labels_stay_text(make_client, folder):
    marked = EXAMPLE
    for field in ("Noise", "Week 3", "Twice the noise", "0.3", "It doubles"):
        marked = marked.replace(f'"{field}"', "'\"><video></script>'")
    (folder / "20-noise.toml").write_text(marked, encoding="utf-8")
    client = make_client(lessons_dir=folder)
    for page in ("/lessons", "/lessons/noise"):
        text = client.get(page).text
        assert "&lt;video&gt;" in text
        assert "video" not in dict(elements(text))


def test_text_has_formulas_and_live_numbers(step):
    page = paragraphs(r"\$5 **a** $x_1 < \beta$ {loud.fit.coefficients[-1]:3}", step)
    assert page.startswith("<p>$5 <strong>a</strong> <math")
    assert "<msub><mi>x</mi><mn>1</mn></msub><mo>&lt;</mo><mi>β</mi>" in page
    assert json.loads(dict(elements(page))["span"]["data-value"]) == {
        "case": "loud",
        "chart": "fit",
        "answer": "fit",
        "path": ["coefficients", -1],
        "style": "3",
    }


def samples(count=1):
    """Answers whose intercept is the sample's number, plus 100 in the case "loud"."""
    hollows = [[min(abs(i - 3), abs(i - 12)) + abs(j - 2) for i in range(16)] for j in range(5)]
    fixed = {"coefficients": [3, 2, 2, 0], "predictions": hollows, "notes": [{"code": "odd"}]}
    return [
        lambda source, k=k: fixed | {"intercept": k + 100 * (source.case == "loud")}
        for k in range(count)
    ]


@pytest.mark.parametrize(
    ("claim", "holds"),
    [
        ("loud.fit.intercept - fit.intercept == 10 ** 2", True),
        ("0 < fit.coefficients[1] < 2", False),
        ("falls(fit.coefficients) and rises(-fit.coefficients)", True),
        ("falls(fit.coefficients[1:3]) or falls([3, 1, 2])", False),
        ("nonzero(fit.coefficients) == 3 == max(fit.coefficients) and min(4, 5) == 4", True),
        ("fit.coefficients[argmin(fit.coefficients)] == 0", True),
        ("near([1.05, 0.95], 1, 0.06) and not near([1, 1.1], 1, 0.06)", True),
        ("noted(fit, 'odd') and not noted(fit, 'even')", True),
        ("valleys(fit.predictions) == 2", True),
        ("varies(fit.intercept)", False),
    ],
)
def test_claims_mean_what_they_say(step, claim, holds):
    assert stands(failures(compile_claim(claim, step), samples())) is holds


@pytest.mark.parametrize(
    ("claim", "holds"),
    [
        ("fit.intercept < 18", True),
        ("fit.intercept < 17", False),
        ("fit.intercept > 0", False),
        ("average(fit.intercept) == 9.5 and varies(fit.intercept)", True),
    ],
)
def test_a_claim_needs_the_first_sample_and_18_of_20(step, claim, holds):
    assert stands(failures(compile_claim(claim, step), samples(20))) is holds


def test_a_claim_about_a_list_must_say_all_or_any(step):
    with pytest.raises(Mistake, match="all"):
        failures(compile_claim("fit.coefficients > 0", step), samples())


@pytest.mark.parametrize("function", ["sine", "moons"])
def test_the_error_measured_on_fresh_data_is_the_sum_of_the_parts(client, function):
    sweep = {"over": "model", "values": [{"degree": 1}, {"degree": 3}]}
    data = {"function": function, "n": 60}
    answer = client.ask("/biasvar", data=data, sweep=sweep, resamples=200, picture=True)
    assert answer["picture"]["fresh_error"] == pytest.approx(answer["total"], rel=0.03)
    assert answer["picture"]["fresh_error"] != answer["total"]
