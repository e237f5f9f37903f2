"""Every page of the built book, in Chromium."""

import re

import pytest
from book.built import PHONE, accessibility_faults, squeeze
from browse import faults, visit
from pdf import page_names, print_book
from playwright.sync_api import expect

pytestmark = [pytest.mark.site, pytest.mark.browser]
CHAPTER = "book/01_structure.html"
# Submits a wrong answer and then the right one to each quiz, and reports what the reader saw.
ANSWER_QUIZZES = """quizzes => quizzes.map(quiz => {
  const number = quiz.querySelector("[data-answer]");
  const explained = () => [...quiz.querySelectorAll(".why")].every(why => why.checkVisibility());
  return [false, true].map(right => {
    if (number) {
      const { answer, tolerance } = number.dataset;
      number.value = Number(answer) + (right ? 0 : 2 * tolerance || 1);
    }
    for (const choice of quiz.querySelectorAll(".choice")) {
      choice.querySelector("input").checked = choice.matches(".right") === right;
    }
    quiz.querySelector("button").click();
    return [quiz.querySelector(".verdict").textContent, explained()];
  });
})"""


@pytest.mark.parametrize("name", page_names())
def test_page(page, address, name):
    trouble = []
    page.on("console", lambda note: note.type == "error" and trouble.append(note.text))
    page.on("pageerror", lambda error: trouble.append(str(error)))
    page.on("requestfailed", lambda request: trouble.append(request.url))
    page.on("response", lambda reply: reply.status >= 400 and trouble.append(reply.url))
    page.route(
        lambda url: not url.startswith(address),
        lambda route: (trouble.append(route.request.url), route.abort()),
    )
    visit(page, f"{address}{name}.html")

    for seen in page.locator(".quiz").evaluate_all(ANSWER_QUIZZES):
        assert seen == [["Not yet. Try again.", False], ["Correct.", True]]

    # Folded code stays shut: it is styled like the code on show, and would be most of axe's work.
    page.locator("details.sd-dropdown").evaluate_all("all => all.map(fold => fold.open = true)")
    trouble += faults(page) + accessibility_faults(page)
    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme="dark")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    # Ended, not awaited: a transition inside folded code never reports that it is over.
    page.evaluate("document.getAnimations().forEach(change => change.finish())")
    narrow_and_dark = ["color-contrast", "scrollable-region-focusable"]
    trouble += faults(page) + accessibility_faults(page, runOnly=narrow_and_dark)
    assert not trouble, "\n".join(trouble)


def test_faults_are_noticed(page, address):
    visit(page, address + CHAPTER)
    page.evaluate("""() => {
      document.querySelector("article").innerHTML = "<p>:::{quiz}</p><img>";
      document.body.style.width = "3000px";
    }""")
    kinds = [fault.partition(":")[0] for fault in faults(page)]
    assert kinds == ["markup shown as text", "the page scrolls sideways"]
    assert accessibility_faults(page)[0].startswith("image-alt")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_frame_and_the_search_dialog_are_accessible(page, address, scheme):
    page.emulate_media(color_scheme=scheme)
    visit(page, f"{address}book/bibliography.html")
    assert accessibility_faults(page, "body") == []
    page.goto(f"{address}search.html?q=entropy")
    expect(page.locator(".hits a").first).to_be_visible(timeout=30_000)
    assert accessibility_faults(page, "dialog[open]") == []


def test_a_phone_can_open_the_list_of_chapters(page, address):
    page.set_viewport_size(PHONE)
    visit(page, address + CHAPTER)
    page.locator(".primary-toggle:visible").click()
    page.get_by_role("link", name="Glossary", exact=True).click(timeout=10_000)
    expect(page.locator("article h1")).to_contain_text("Glossary")


def test_the_contents_drawer_closes_on_the_section_chosen(page, address):
    page.set_viewport_size(PHONE)
    visit(page, address + CHAPTER)
    page.locator(".secondary-toggle:visible").click()
    page.get_by_role("dialog").get_by_role("link", name="Regions and rules").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.get_by_role("heading", name="Regions and rules")).to_be_in_viewport()


def test_a_wide_table_says_that_it_scrolls_and_a_table_of_counts_fits(page, address):
    page.set_viewport_size(PHONE)
    visit(page, address + CHAPTER)
    box = page.locator("#reading-a-tree .pst-scrollable-table-container").first
    box.scroll_into_view_if_needed()
    expect(box.get_by_role("columnheader", name="Gini", exact=True)).to_be_in_viewport(ratio=1)
    hint = "box => getComputedStyle(box, '::before').content"
    assert box.evaluate(hint) == "none"

    box.locator("table").evaluate("table => table.style.minWidth = '600px'")
    page.set_viewport_size(PHONE | {"width": 360})
    expect(box).to_have_attribute("data-more", "right")
    assert "Scroll sideways" in box.evaluate(hint)
    box.evaluate("box => box.scrollLeft = 600")
    expect(box).to_have_attribute("data-more", "left")


# Narrows each paragraph in steps, and reports punctuation that falls to the line after its formula.
STRANDED = """formulas => formulas.filter(formula => {
  const [stop, box] = [document.createRange(), formula.closest("p").style];
  stop.selectNode(formula.lastChild);
  return Array.from({ length: 40 }, (_, step) => {
    box.width = `${300 + 5 * step}px`;
    const end = formula.querySelector(".katex-base:last-child").getBoundingClientRect().right;
    return stop.getBoundingClientRect().left < end - 1;
  }).includes(true);
}).map(formula => formula.querySelector("annotation").textContent)"""


def test_punctuation_stays_with_its_formula(page, address):
    visit(page, address + CHAPTER)
    formulas = page.locator("section > p > span.math", has_text=re.compile(r"[.,]$"))
    assert formulas.count() > 5
    assert formulas.evaluate_all(STRANDED) == []


def test_a_term_leads_to_the_glossary_and_back(page, address):
    visit(page, address + CHAPTER)
    page.get_by_role("link", name="stump", exact=True).click()
    expect(page.locator("dt:target")).to_have_text("Stump")
    page.locator("dt:target + dd").get_by_role("link").click()
    expect(page.locator("#depth-and-size strong:target")).to_be_in_viewport()


def test_a_partly_right_choice_is_called_partly_right(page, address):
    visit(page, address + CHAPTER)
    quiz = page.locator(".quiz:has([type=checkbox])").first
    right, wrong = quiz.locator(".right input"), quiz.locator(".choice:not(.right) input")
    for box, verdict in (
        (right.first, "Partly right. There is more to choose."),
        (wrong.first, "Partly right. 1 of your choices is wrong."),
        (right.first, "Not yet. Try again."),
    ):
        box.click()
        quiz.get_by_role("button", name="Check").click()
        expect(quiz.get_by_role("status")).to_have_text(verdict)
    expect(quiz.locator(".right .why:visible")).to_have_count(0)


def test_numbers_may_be_typed_in_the_usual_ways(page, address):
    visit(page, address + CHAPTER)
    quiz = page.locator(".quiz:has([data-answer])").first
    field = quiz.get_by_role("textbox")
    verdicts = {
        "0.093": {
            "Type a number": ["", "abc", "1/0", "0x10"],
            "with a point": ["0,093"],
            "Not yet. Try again.": ["0.1", "9.3", "-0.093"],
            "Correct": ["5/54", " .0926 ", "9.3%", "9.3e-2"],
        },
        "2.917": {"read as 0.02917.": ["2.917%"], "read as 2917. Write decimals": ["2,917"]},
        "-1024": {"Correct": ["−1,024", "-1024."]},
    }
    for answer, cases in verdicts.items():
        field.evaluate(
            "(field, answer) => Object.assign(field.dataset, {answer, tolerance: 0.001})", answer
        )
        for verdict, entries in cases.items():
            for entry in entries:
                field.fill(entry)
                field.press("Enter")
                expect(quiz.get_by_role("status"), entry).to_contain_text(verdict)


def test_printed_chapter_stands_alone(page, address):
    book = print_book(page, address, ["book/01_structure", "book/bibliography"])
    sheets = [" ".join(sheet.extract_text().split()) for sheet in book.pages]
    text = " ".join(sheets)
    assert "A lone leaf has no inner node" in text  # a folded proof
    assert text.index("Question 7") < text.index("Answer 1") < text.index("never looked at")
    assert "Every flower is now in a leaf" in text  # a figure's still, not its first setting
    assert "Show the" not in text
    assert squeeze("Write predict_row") in squeeze(text)  # a folded exercise

    chapter, sections, bibliography, *_ = book.outline
    assert chapter.title == "1. What a tree is"
    number = book.get_destination_page_number(bibliography)
    assert f"Bibliography {number - 1}" in sheets[1]  # the cover and contents are not counted
    assert str(number - 1) in sheets[number].split()
    for item in (chapter, *sections):
        sheet = book.get_destination_page_number(item)
        assert squeeze(item.title) in squeeze(sheets[sheet])
        assert squeeze(f"{item.title}{sheet - 1}") in squeeze(sheets[1])
    links = [note.get_object() for sheet in book.pages for note in sheet.get("/Annots", [])]
    assert any("/Dest" in link for link in links)
    assert not any(address in link["/A"]["/URI"] for link in links if "/A" in link)


def test_what_needs_a_browser_is_left_out_of_the_printed_book(page, address):
    book = print_book(page, address, ["book/practice", "book/playground"])
    assert [item.title for item in book.outline] == ["Practice"]
    text = squeeze("".join(sheet.extract_text() for sheet in book.pages))
    assert "predict_row" in text and "Keepacopy" not in text
