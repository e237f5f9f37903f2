"""The files of the built book."""

import ast
import inspect
import json
import re
from collections import Counter
from functools import cache
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

import pytest
from book.built import CHAPTERS, ROOT, read, squeeze
from treegrade.course.catalogue import course
from treegrade.report.links import first_url

pytestmark = pytest.mark.site


@cache
def anchors(path):
    return {"", *(tag["id"] for tag in read(path).select("[id]"))}


def test_no_link_is_broken(site):
    broken = []
    for path in site.glob("book/**/*.html"):
        for link in read(path).select("a[href]:not([hidden] a)"):
            url = urlsplit(link["href"])
            if url.scheme:
                continue
            target = (path.parent / unquote(url.path or path.name)).resolve()
            if not (target.is_relative_to(site) and target.exists()) or (
                target.suffix == ".html" and unquote(url.fragment) not in anchors(target)
            ):
                broken.append(f"{path.name}: {link['href']}")
    assert broken == []


def test_each_section_that_the_grader_cites_can_be_linked_to(site):
    exercises = list(map(course().exercise, course().assignment_of))
    for section in {part.section for one in exercises for part in (one, *one.mistakes)} - {""}:
        page, _, anchor = first_url(f"See {section}", "./").partition("#")
        heading = read(site / page).find(id=anchor).find_next("h2")
        assert heading.select_one(".section-number").text.strip(". ") == section.split()[0]


def test_the_feedback_on_show_links_to_its_section(site):
    link = read(site / "book" / "index.html").select_one(".treegrade a")
    assert link["href"] == first_url(link.text, "../") != ""


def test_no_page_uses_an_id_twice(site):
    for path in site.glob("book/**/*.html"):
        ids = Counter(tag["id"] for tag in read(path).article.select("[id]:not(svg *)"))
        assert [name for name, count in ids.items() if count > 1] == [], path.name


@pytest.mark.parametrize("name", CHAPTERS)
def test_chapter_has_every_part(site, name):
    article = read(site / "book" / f"{name}.html").article
    numbers = [number.text.strip() for number in article.select("h2 .section-number")]
    assert numbers == [f"{int(name[:2])}.{i + 1}." for i in range(len(numbers))]
    least = {
        ".objectives": 1,
        "figure > .picture": 4,
        ".live": 2,
        ".algorithm": 1,
        ".trap": 1,
        ".quiz": 6,
        ".quiz [data-answer]": 2,
        ".closed-book": 1,
        f".notebook a[href$='{name}.ipynb']": 1,
        "a[href^='bibliography.html#']": 1,
    }
    assert [part for part, count in least.items() if len(article.select(part)) < count] == []


@pytest.mark.parametrize("name", CHAPTERS)
def test_chapter_opens_with_its_question_and_then_its_prose(site, name):
    chapter = read(site / "book" / f"{name}.html").article.section
    question, opening = chapter.h1.find_next_siblings()[:2]
    assert question.text.endswith("?") and opening.name == "p"
    assert chapter.select_one(".objectives").find_next_sibling().name == "section"
    card = read(site / "book" / "index.html").select_one(f".chapters li:has([href='{name}.html'])")
    assert question.text in card.text


@pytest.mark.parametrize("name", CHAPTERS)
def test_every_figure_with_controls_has_a_still_at_both_widths(site, name):
    for figure in read(site / "book" / f"{name}.html").select(".live"):
        for address in (figure.noscript.img["src"], figure.noscript.source["srcset"]):
            image = ElementTree.parse(site / "book" / address)
            assert image.find(".//{*}g/{*}g/*") is not None, f"{address} has no marks"


@pytest.mark.parametrize("name", ["index", *CHAPTERS])
def test_every_caption_suits_paper(site, name):
    gesture = re.compile(r"\b(drag|slide|slider|click|tap|press|hover)\b", re.IGNORECASE)
    captions = read(site / "book" / f"{name}.html").select("figcaption")
    assert [caption.text for caption in captions if gesture.search(caption.text)] == []


def test_glossary_and_chapters_link_to_each_other(site):
    entries = read(site / "book" / "glossary.html").select(".glossary dt")
    assert len(entries) > 90
    for entry in entries:
        link = entry.find_next_sibling("dd").select_one("a.lesson")
        url = urlsplit(link["href"])
        term = read(site / "book" / url.path).find("strong", id=url.fragment)
        assert term.a["href"] == f"glossary.html#{entry['id']}"
        number = term.find_previous(["h1", "h2"]).select_one(".section-number").text
        assert link.text.split()[1] == number.strip(". ")


def test_no_page_or_style_sheet_asks_another_host(site):
    """The browser tests see what a visit fetches. This sees what any visit could."""
    pages = [*site.glob("*.html"), *site.glob("book/**/*.html")]
    tags = [(path, tag) for path in pages for tag in read(path).select("[src], link, image")]
    asked = {path.parent / (tag.get("src") or tag["href"]).partition("?")[0] for path, tag in tags}
    sheets = [path for path in asked if path.suffix == ".css"]
    urls = [tag.get("src") or tag["href"] for _, tag in tags]
    for sheet in sheets:
        urls += re.findall(r"(?:url\(|@import )['\"]?([^'\")]+)", sheet.read_text(encoding="utf-8"))
    assert sheets and [url for url in urls if urlsplit(url).netloc] == []


def test_no_style_rule_asks_what_a_section_holds():
    """Chromium would restyle much of the chapter whenever a figure's sentence changed."""
    sheets = (ROOT / "book" / "booksite" / "static").glob("*.css")
    assert [path.name for path in sheets if "section:has(" in path.read_text("utf-8")] == []


def test_bibliography_links_its_works(site):
    work = read(site / "book" / "bibliography.html").select_one(
        ".citation:-soup-contains('Bagging predictors')"
    )
    assert work.select_one("a[href='https://doi.org/10.1007/BF00058655']")


def test_site_holds_no_solution(site):
    from treegrade.course.catalogue import course

    exercises = {each.name for name in CHAPTERS for each in course().assignment(name).exercises}
    bodies = {}
    for path in (ROOT / "solutions").glob("*.py"):
        source = path.read_text(encoding="utf-8")
        for node in ast.parse(source).body:
            if getattr(node, "name", None) in exercises:
                rest = "\n".join(source.splitlines()[node.lineno :])
                bodies[node.name] = squeeze(re.search(r"(?s)BEGIN SOLUTION(.*?)#+ END", rest)[1])
    assert set(bodies) == exercises

    pages = [read(path).get_text() for path in site.glob("book/**/*.html")]
    for path in site.rglob("*.ipynb"):
        cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
        pages += ["".join(cell["source"]) for cell in cells]
    text = squeeze("".join(pages))
    assert "BEGINSOLUTION" not in text
    assert [name for name, body in bodies.items() if body in text] == []


def test_api_page_describes_every_parameter_in_the_library(site):
    import treeref

    page = read(site / "book" / "api.html")
    for name in dir(treeref):
        terms = page.find(id=f"treeref.{name}").find_next_sibling("dd").select("details dt")
        listed = [code.text.partition("=")[0] for term in terms for code in term.select("code")]
        assert listed == list(inspect.signature(getattr(treeref, name)).parameters)
        assert all(term.find_next_sibling("dd").text.strip().endswith(".") for term in terms)


@pytest.mark.parametrize(
    ("page", "anchor"),
    [("02_impurity", "scoring-a-split"), ("07_adaboost", "a-stump-that-heeds-weights")],
)
def test_a_renamed_section_keeps_its_old_anchor(site, page, anchor):
    assert anchor in anchors(site / "book" / f"{page}.html")
