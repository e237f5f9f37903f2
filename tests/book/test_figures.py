"""Every figure that a reader handles, worked in Chromium as a reader would."""

import gzip
import json
import re

import pytest
from book.built import CHAPTERS, HEADER, PHONE, accessibility_faults
from browse import visit
from playwright.sync_api import expect

pytestmark = [pytest.mark.site, pytest.mark.browser]
PAGES = ["index", *CHAPTERS]

PROSE = """article => {
  const copy = article.cloneNode(true);
  copy.querySelectorAll(".live, .cell, svg").forEach(part => part.remove());
  return copy.textContent;
}"""
# Text is judged by the middle of its line, since a font's box is taller than its letters.
LAYOUT_FAULTS = """figure => {
  const frame = figure.getBoundingClientRect();
  const shown = selector => [...figure.querySelectorAll(selector)]
    .filter(part => part.textContent && !part.closest("[opacity='0']"))
    .map(part => [part.textContent, part.getBoundingClientRect()]);
  const faults = shown("svg text")
    .filter(([, box]) => box.left < frame.left || box.right > frame.right)
    .map(([text]) => `cut off: ${text}`);
  const labels = shown(".tick, .label, .title, .mark-cards > g");
  labels.forEach(([text, a], i) => labels.slice(0, i).forEach(([other, b]) => {
    if (a.left < b.right && b.left < a.right && a.top + 6 < b.bottom && b.top + 6 < a.bottom)
      faults.push(`overlap: ${text} and ${other}`);
  }));
  if (/NaN|undefined/.test(figure.querySelector(".picture").innerHTML)) faults.push("a bad number");
  return faults;
}"""
UNREADABLE = """pictures => pictures.filter(picture => {
  const height = text => {
    const { a, b } = text.getScreenCTM();
    return parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b);
  };
  const tiny = [...picture.querySelectorAll("text")].some(text => height(text) < 9.5);
  return tiny || picture.scrollWidth > picture.clientWidth + 1;
}).map(picture => picture.parentElement.id)"""

WRITTEN_BY_A_STEP = """(figure, items) => {
  const [slider, watcher] = [figure.querySelector("[type=range]"), new MutationObserver(() => {})];
  figure.querySelectorAll(items).forEach(item => watcher.observe(item, { attributes: true }));
  slider.stepUp();
  slider.dispatchEvent(new Event("input"));
  return [...new Set(watcher.takeRecords().map(record => record.attributeName))].sort();
}"""


class Figure:
    def __init__(self, root):
        self.root, self.page = root, root.page
        self.name = root.evaluate("root => root.closest('figure').id")
        self.data = json.loads(root.locator("script").text_content())
        self.says, self.picture = root.locator(".says"), root.locator(".picture")
        self.rows = root.locator(".live-control").all()

    def view(self):
        return self.says.text_content(), self.picture.inner_html()

    def set(self, setting):
        """A button only goes forwards, so it is pressed until it comes round to its place."""
        for row, control, at in zip(self.rows, self.data["controls"], setting):
            if control["kind"] == "slider":
                row.get_by_role("slider").fill(str(at))
            elif control["kind"] == "choice":
                row.get_by_role("radio").nth(at).check()
            else:
                button = row.locator("button")
                for _ in range((at - int(button.get_attribute("value"))) % control["size"]):
                    button.click()

    def grip(self):
        """The middle of the first handle, and the farthest corner of its panel."""
        handle = self.root.locator(".mark-handles .knob").first
        handle.evaluate("knob => knob.scrollIntoView({block: 'center', behavior: 'instant'})")
        box = handle.bounding_box()
        panel = self.picture.locator("svg:has(.knob)").first.bounding_box()
        start, end = {}, {}
        for way, size in (("x", "width"), ("y", "height")):
            start[way] = box[way] + box[size] / 2
            ends = panel[way] + 0.15 * panel[size], panel[way] + 0.85 * panel[size]
            end[way] = max(ends, key=lambda at: abs(at - start[way]))
        return start, end


def figures(page, address, name):
    page.on("pageerror", lambda error: pytest.fail(str(error)))
    visit(page, f"{address}book/{name}.html")
    found = [Figure(root) for root in page.locator(".live").all()]
    assert found
    return found


def work_by_keyboard(figure):
    for row, control in zip(figure.rows, figure.data["controls"]):
        target = row.locator("[type=range], :checked, .live-button")
        keys = {"slider": ["Home", "End"], "choice": ["ArrowRight"], "button": ["Enter"]}
        views = [figure.view()]
        for key in keys[control["kind"]]:
            target.press(key)
            views.append(figure.view())
        sentences, pictures = map(set, zip(*views))
        assert len(sentences) > 1 and len(pictures) > 1, (figure.name, control["label"])
        figure.set(figure.data["start"])


def check_controls_agree(figure):
    """Setting the figure afresh to what its controls show must change nothing."""
    setting = figure.root.locator(".live-control").evaluate_all(
        """rows => rows.map(row => {
          const radios = [...row.querySelectorAll("[type=radio]")];
          const field = row.querySelector("[type=range], .live-button");
          return field ? Number(field.value) : radios.findIndex(radio => radio.checked);
        })"""
    )
    says = figure.says.text_content()
    figure.set([int(at == 0) for at in setting])
    figure.set(setting)
    assert figure.says.text_content() == says, figure.name


@pytest.mark.parametrize("name", PAGES)
def test_by_mouse_and_keyboard(page, address, name):
    page.emulate_media(reduced_motion="reduce")
    every = figures(page, address, name)
    prose = page.locator("article.bd-article").evaluate(PROSE)
    for figure in every:
        start, end = figure.grip()
        before = figure.says.text_content()
        page.mouse.move(**start)
        page.mouse.down()
        page.mouse.move(**end, steps=3)
        assert figure.says.text_content() != before, figure.name  # before the button is let go
        page.mouse.up()
        check_controls_agree(figure)

        figure.set(figure.data["start"])
        work_by_keyboard(figure)
        for setting, number in figure.data["agrees"]:
            figure.set(setting)
            alone = rf"(?<![\d.]){re.escape(number)}(?![.,]?\d)"
            assert re.search(alone, figure.says.text_content()), (figure.name, number)
            assert re.search(alone, prose), (figure.name, number)
            assert figure.root.evaluate(LAYOUT_FAULTS) == [], figure.name

        if guess := figure.data["guess"]:
            secrets = figure.root.locator(".is-secret")
            expect(secrets.locator("visible=true")).to_have_count(0)
            figure.root.locator(".live-guess button").first.press("Enter")
            expect(figure.root.get_by_role("status")).to_contain_text(guess["why"])
            missed = guess["options"][:1] not in ([], [guess["answer"]])
            expect(figure.root.locator(".is-wrong")).to_have_count(int(missed))
            expect(secrets.locator("visible=true")).to_have_count(secrets.count())
    assert accessibility_faults(page, ".live") == []


@pytest.mark.parametrize("name", PAGES)
def test_by_touch_on_a_dark_phone(chromium, address, name):
    options = {"has_touch": True, "is_mobile": True, "reduced_motion": "reduce"}
    with chromium.new_context(viewport=PHONE, color_scheme="dark", **options) as context:
        page = context.new_page()
        screen = context.new_cdp_session(page)
        for figure in figures(page, address, name):
            top = figure.root.locator(".live-key").bounding_box()["y"]
            box = figure.root.bounding_box()
            assert box["y"] + box["height"] - top <= PHONE["height"] - HEADER, figure.name
            assert figure.root.evaluate(LAYOUT_FAULTS) == [], figure.name

            start, end = figure.grip()
            before, scrolled = figure.says.text_content(), page.evaluate("scrollY")
            for kind, points in (("Start", [start]), ("Move", [end]), ("End", [])):
                screen.send(
                    "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points}
                )
            expect(figure.says).not_to_have_text(before)
            assert page.evaluate("scrollY") == scrolled, figure.name
            assert figure.root.bounding_box()["height"] == box["height"], figure.name
            assert figure.root.evaluate(LAYOUT_FAULTS) == [], figure.name
        assert accessibility_faults(page, ".live") == []
        stills = page.locator("figure > .picture")
        assert stills.evaluate_all(UNREADABLE) == [], "tiny or cut off on a phone"


@pytest.mark.parametrize("name", PAGES)
def test_a_page_with_all_that_it_loads_is_light_and_from_one_host(page, address, name):
    requests = []
    page.on("request", lambda request: requests.append(request))
    figures(page, address, name)
    assert [request.url for request in requests if not request.url.startswith(address)] == []
    assert any("figures.js" in request.url for request in requests)
    assert sum(len(gzip.compress(request.response().body())) for request in requests) < 400_000


@pytest.fixture
def pour(page, address):
    """The first figure of the book, in which flowers pour down a tree."""
    return figures(page, address, "01_structure")[0]


@pytest.mark.parametrize(("motion", "glides"), [("no-preference", True), ("reduce", False)])
def test_marks_glide_unless_the_reader_asks_for_less_motion(page, pour, motion, glides):
    page.emulate_media(reduced_motion=motion)
    at_once = pour.root.evaluate("""root => {
      const slider = root.querySelector("[type=range]");
      slider.value = slider.max;
      slider.dispatchEvent(new Event("input"));
      return root.querySelector(".picture").innerHTML;
    }""")
    page.wait_for_function("[...document.querySelectorAll('.live g')].every(g => !g.__transition)")
    assert (pour.picture.inner_html() != at_once) == glides


def test_a_glide_moves_in_its_first_frame(pour):
    """The clock is stopped, as if a drag began a new glide just before every frame."""
    before, after = pour.root.evaluate("""async root => {
      const [slider, handle] = ["[type=range]", ".mark-handles g"].map(s => root.querySelector(s));
      const [stopped, before] = [performance.now(), handle.getAttribute("transform")];
      performance.now = () => stopped;
      slider.value = slider.max;
      slider.dispatchEvent(new Event("input"));
      for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
      return [before, handle.getAttribute("transform")];
    }""")
    assert after != before


@pytest.mark.parametrize(
    ("name", "label", "items", "written"),
    [
        ("04_pruning", "fig-04-slide", ".mark-cards > [opacity='0']", []),
        ("04_pruning", "fig-04-slide", ".mark-lines > *", ["d"]),
        ("02_impurity", "fig-02-hours", ".mark-points > *", ["class", "d", "style"]),
    ],
    ids=["hidden", "only moved", "only recoloured"],
)
def test_a_step_writes_only_what_it_must(page, address, name, label, items, written):
    page.emulate_media(reduced_motion="reduce")
    visit(page, f"{address}book/{name}.html")
    figure = Figure(page.locator(f"#{label} .live"))
    figure.set([6])
    assert figure.root.locator(items).count()
    assert figure.root.evaluate(WRITTEN_BY_A_STEP, items) == written


def test_a_point_of_no_size_is_not_drawn(page, address):
    visit(page, f"{address}book/11_decisions.html")
    weights = page.locator("#fig-11-neighbours .mark-points").last
    assert 0 < weights.locator(".item").count() < weights.locator("path").count() / 2


def test_a_pile_leaves_the_words_on_the_branches_clear(page, pour):
    page.emulate_media(reduced_motion="reduce")
    page.set_viewport_size(PHONE)
    pour.set([1])
    piles = pour.root.locator(".mark-piles").bounding_box()
    word = pour.root.locator(".mark-texts text").last.bounding_box()
    assert piles["y"] + piles["height"] < word["y"] + word["height"] / 3


def test_a_handle_on_a_rail_follows_the_pointer_between_stops_and_then_settles(page, pour):
    page.emulate_media(reduced_motion="reduce")
    start, _ = pour.grip()
    page.mouse.move(**start)
    page.mouse.down()
    page.mouse.move(start["x"], start["y"] + 30)
    knob = pour.root.locator(".knob").bounding_box()
    assert knob["y"] + knob["height"] / 2 == pytest.approx(start["y"] + 30, abs=2)
    page.mouse.up()
    assert pour.root.locator(".knob").bounding_box()["y"] == pytest.approx(knob["y"] - 30, abs=2)


def test_play_runs_to_the_end_and_stops(pour):
    play = pour.root.get_by_role("button", name="Play")
    play.click()
    expect(pour.says).to_contain_text("Every flower is now in a leaf", timeout=30_000)
    expect(play).to_have_attribute("aria-pressed", "false")


def test_controls_and_picture_agree_after_back(page, address, pour):
    pour.set([2])
    page.goto(f"{address}book/bibliography.html")
    page.go_back()
    check_controls_agree(pour)


def test_a_finger_can_still_scroll_past_a_figure(chromium, address):
    with chromium.new_context(viewport=PHONE, has_touch=True, is_mobile=True) as context:
        page = context.new_page()
        figure = figures(page, address, "01_structure")[0]
        start, _ = figure.grip()
        before, scrolled = figure.says.text_content(), page.evaluate("scrollY")
        screen = context.new_cdp_session(page)
        path = [[{"x": 300, "y": start["y"] + down}] for down in (250, 200, 150, 100)]
        for kind, points in zip(["Start", "Move", "Move", "Move", "End"], [*path, []]):
            screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
        page.wait_for_function("start => scrollY > start", arg=scrolled)
        assert figure.says.text_content() == before


def test_pointing_at_a_node_lights_its_region_and_gives_its_counts(page, address):
    figure = figures(page, address, "01_structure")[1]
    figure.root.locator(".mark-cards > g", has_text="virginica").hover()
    expect(figure.root.locator(".live-tip")).to_have_text("1 versicolor, 45 virginica")
    expect(figure.root.locator(".mark-boxes .is-linked")).to_have_count(1)


def test_paper_shows_the_still_and_the_screen_gets_its_setting_back(page, pour):
    pour.set([1])
    on_screen = pour.says.text_content()
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    expect(pour.says).to_contain_text("Every flower is now in a leaf")
    expect(pour.root.locator(".live-hint, input, button").locator("visible=true")).to_have_count(0)
    expect(pour.root.locator(".live-value").locator("visible=true")).to_have_text("2")
    expect(pour.root.locator(".knob")).to_be_visible()
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    expect(pour.says).to_have_text(on_screen)


def test_a_caption_waits_for_the_prediction_except_on_paper(page, address):
    visit(page, f"{address}book/07_adaboost.html")
    caption = page.locator("#fig-07-step .caption-text")
    expect(caption).to_be_hidden()
    page.emulate_media(media="print")
    expect(caption).to_be_visible()
    page.emulate_media(media="screen")
    page.get_by_role("button", name="Neither").click()
    expect(caption).to_be_visible()


@pytest.mark.parametrize(
    ("cut", "verdict"),
    [(None, "The best cut "), (6, "Correct. "), (9, "You chose 9.5 h, and the answer is 6.5 h. ")],
)
def test_a_prediction_made_by_setting_the_figure_is_judged_once(page, address, cut, verdict):
    visit(page, f"{address}book/02_impurity.html")
    figure = Figure(page.locator("#fig-02-hours .live"))
    figure.set([cut] if cut else [])
    figure.root.get_by_role("button", name="Show the answer").click(click_count=2)
    assert figure.root.get_by_role("status").text_content().startswith(verdict)


def test_without_javascript_a_figure_shows_its_still(chromium, address):
    with chromium.new_context(viewport=PHONE, java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(f"{address}book/01_structure.html")
        figure = page.locator("#fig-01-iris")
        expect(figure.get_by_role("img", name="The fitted tree")).to_be_visible()
        assert figure.locator("img").evaluate("image => image.naturalWidth") == 340
        text = figure.inner_text()
        assert "Questions asked: 2. " in text and "Every flower is now in a leaf" in text
        assert "Pull the handle" not in text and "start at the root" not in text


def test_layout_faults_are_noticed(pour):
    pour.root.locator(".mark-cards > g").evaluate_all(
        "all => all.slice(0, 2).forEach(card => card.setAttribute('transform', 'translate(-99)'))"
    )
    kinds = {fault.partition(":")[0] for fault in pour.root.evaluate(LAYOUT_FAULTS)}
    assert kinds == {"cut off", "overlap"}
    stills = pour.page.locator("figure > .picture")
    stills.first.locator("text").first.evaluate("text => text.style.fontSize = '5px'")
    assert stills.evaluate_all(UNREADABLE) == ["fig-01-petals"]
