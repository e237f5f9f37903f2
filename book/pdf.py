"""Print the built book with Chromium, as one PDF with contents, bookmarks and working links."""

import io
import sys
from dataclasses import dataclass
from html import escape
from pathlib import Path
from urllib.parse import urldefrag

import yaml
from browse import chromium, serve, visit
from build import ROOT, site_folder
from playwright.sync_api import Page
from pypdf import PdfReader, PdfWriter
from pypdf.annotations import Link
from pypdf.constants import PageLabelStyle

NAME = "grow-your-own-trees.pdf"
SCREEN_ONLY = {"book/playground"}  # it shows nothing until the reader's own code has run
HIDDEN_LINK = '<p id="pdf" hidden>'
# The first page's increment carries the numbering on from the pages before it.
PAGE_STYLE = """
@page {{ size: A4; margin: 20mm 22mm;
         @bottom-center {{ content: counter(page); font: 9pt "Source Sans 3" }} }}
@page :first {{ counter-increment: page {first} }}
"""
# A section can start at the foot of one sheet with its heading on the next, so its addresses
# move to the heading.
MOVE_IDS_TO_HEADINGS = """() => {
  for (const heading of document.querySelectorAll("article section > :is(h1, h2, h3)")) {
    const section = heading.parentElement;
    heading.prepend(...section.querySelectorAll(":scope > span[id]:empty:has(~ :is(h1, h2, h3))"));
    heading.id = section.id;
    section.removeAttribute("id");
  }
}"""
# Chromium records where an element lands only if the page links to it.
LINK_TO_EVERYTHING = """() => {
  const article = document.querySelector("article");
  for (const { id } of article.querySelectorAll("[id]:not(svg *, [id^=passage-])")) {
    article.append(Object.assign(document.createElement("a"), { href: `#${id}` }));
  }
}"""
HEADINGS = """all => all.map(h => [h.id, h.textContent.replace(/#$/, "")])"""
FRONT = """<html lang="en"><link rel="stylesheet" href="_static/fonts/fonts.css"><style>
@page {{ size: A4; margin: 20mm 22mm }}
body {{ font: 10pt/1.4 "Source Sans 3" }}
header, h2 {{ font-family: "Source Serif 4" }}
header {{ padding-top: 65mm; text-align: center; break-after: page }}
h1 {{ font-size: 36pt; margin-bottom: 0 }} header p {{ font-size: 14pt }} svg {{ width: 35mm }}
nav {{ columns: 2; column-gap: 10mm; font-size: 9.5pt; line-height: 1.25 }}
a {{ display: flex; justify-content: space-between; gap: 1em;
     color: inherit; text-decoration: none }}
a.page {{ margin-top: 0.8em; font-weight: bold; break-after: avoid }}
</style><header>{logo}<h1>Grow Your Own Trees</h1><p>Decision trees, forests and boosting</p>
</header><h2>Contents</h2><nav>{contents}</nav></html>"""


@dataclass
class Printed:
    """One page of the site, on paper. Sheets count from 0, at the first after the contents."""

    url: str
    reader: PdfReader
    first_sheet: int
    headings: list[tuple[str, str]]  # the id and text of the title, then of each section

    def sheets(self) -> dict[str, int]:
        """The sheet on which each address within this page falls."""
        found = {self.url: self.first_sheet}
        for name, place in self.reader.named_destinations.items():
            sheet = self.reader.get_destination_page_number(place) or 0
            found[f"{self.url}#{name.lstrip('/')}"] = self.first_sheet + sheet
        return found


def page_names() -> list[str]:
    toc = yaml.safe_load((ROOT / "_toc.yml").read_text(encoding="utf-8"))
    return [toc["root"], *(entry["file"] for part in toc["parts"] for entry in part["chapters"])]


def print_page(page: Page, url: str, first_sheet: int) -> Printed:
    visit(page, url)
    page.add_style_tag(content=PAGE_STYLE.format(first=first_sheet + 1))
    page.evaluate(MOVE_IDS_TO_HEADINGS)
    page.evaluate(LINK_TO_EVERYTHING)
    page.emulate_media(media="print")  # a section that is hidden on paper gets no bookmark
    headings = page.locator("article section > :is(h1, h2):visible").evaluate_all(HEADINGS)
    return Printed(url, _print(page), first_sheet, headings)


def print_front(page: Page, parts: list[Printed], sheets: dict[str, int], site: str) -> PdfReader:
    lines = [
        f'<a class="{"section" if level else "page"}" href="{part.url}#{anchor}">'
        f"<span>{escape(text)}</span><span>{sheets[f'{part.url}#{anchor}'] + 1}</span></a>"
        for part in parts
        for level, (anchor, text) in enumerate(part.headings)
        if level == 0 or text[0].isdigit()  # unnumbered sections have only a bookmark
    ]
    logo = (ROOT / "book/booksite/static/favicon.svg").read_text(encoding="utf-8")
    page.goto(f"{site}search.html")  # any page that is not in the book, to have the site's fonts
    page.set_content(FRONT.format(logo=logo, contents="".join(lines)))
    page.evaluate("async () => { await document.fonts.ready }")
    return _print(page)


def _print(page: Page) -> PdfReader:
    return PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True, print_background=True)))


def bind(front: PdfReader, parts: list[Printed], sheets: dict[str, int], site: str) -> PdfWriter:
    """Join the parts, and point every link that led within the site at its sheet instead."""
    writer, offset, links = PdfWriter(), len(front.pages), []
    for url, reader in [("", front), *((part.url, part.reader) for part in parts)]:
        for sheet in reader.pages:
            for note in (each.get_object() for each in sheet.get("/Annots", [])):
                target = note["/A"]["/URI"] if "/A" in note else f"{url}#{note['/Dest'][1:]}"
                links.append((len(writer.pages), note["/Rect"], target))
            writer.add_page(sheet, excluded_keys=["/Annots"])
    for number, rectangle, target in links:
        goal = sheets.get(target, sheets.get(urldefrag(target).url))
        if goal is not None:
            writer.add_annotation(number, Link(rect=rectangle, target_page_index=offset + goal))
        elif not target.startswith(site):
            writer.add_annotation(number, Link(rect=rectangle, url=target))
    for part in parts:
        title = None
        for anchor, text in part.headings:
            sheet_number = offset + sheets[f"{part.url}#{anchor}"]
            item = writer.add_outline_item(
                title=text, page_number=sheet_number, parent=title, is_open=False
            )
            title = title or item
    writer.set_page_label(0, offset - 1, style=PageLabelStyle.LOWERCASE_ROMAN)
    writer.set_page_label(offset, len(writer.pages) - 1, style=PageLabelStyle.DECIMAL)
    writer.add_metadata({"/Title": "Grow Your Own Trees"})
    return writer


def print_book(page: Page, address: str, names: list[str]) -> PdfWriter:
    parts: list[Printed] = []
    for name in names:
        if name in SCREEN_ONLY:
            continue
        so_far = sum(len(part.reader.pages) for part in parts)
        parts.append(print_page(page, f"{address}{name}.html", so_far))
    sheets = {url: sheet for part in parts for url, sheet in part.sheets().items()}
    return bind(print_front(page, parts, sheets, address), parts, sheets, address)


def main(site: Path) -> None:
    welcome = site / "book" / "index.html"
    if not welcome.exists():
        sys.exit("There is no book to print. Run book/build.py first.")
    with serve(site) as address, chromium() as browser:
        writer = print_book(browser.new_page(color_scheme="light"), address, page_names())
    writer.write(site / NAME)
    # The welcome page offers the PDF only once there is one.
    text = welcome.read_text(encoding="utf-8")
    welcome.write_text(text.replace(HIDDEN_LINK, '<p id="pdf">'), encoding="utf-8")
    print(f"Printed {len(writer.pages)} pages to {site / NAME}")


if __name__ == "__main__":
    main(site_folder(None))
