"""Search by Pagefind. Each section is a record, and each passage in it has an address.

The records are made from the document tree, so they hold prose and no code, drawing or LaTeX.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from html import escape
from pathlib import Path

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.errors import ExtensionError

from .chapters import chapter_number, is_section, section_number, sections_around

PASSAGES = (
    nodes.paragraph, nodes.row, nodes.caption, nodes.title, nodes.term, addnodes.desc_signature
)  # fmt: skip
NOT_PROSE = (
    nodes.raw, nodes.literal_block, nodes.comment,
    addnodes.desc_annotation, addnodes.desc_addname, addnodes.desc_parameterlist,
)  # fmt: skip
# A self-test would give its answers away, and the rest only point to other places.
UNSEARCHED = {"self-test", "cell", "chapters", "initials", "lesson"}
TERM_WEIGHT = 10  # Pagefind's highest; plain text has 1 and a heading 7


def is_searched(node: nodes.Element) -> bool:
    return not isinstance(node, NOT_PROSE) and UNSEARCHED.isdisjoint(node["classes"])


def passages(node: nodes.Node) -> list[nodes.Element]:
    if not isinstance(node, nodes.Element) or not is_searched(node):
        return []
    if isinstance(node, PASSAGES):
        return [node]
    return [passage for child in node.children for passage in passages(child)]


def words(node: nodes.Node) -> str:
    """A passage as HTML for Pagefind, with extra weight on the terms that it teaches."""
    if not isinstance(node, nodes.Element):
        return escape(node.astext())
    if not is_searched(node):
        return ""
    if isinstance(node, nodes.math):
        return escape(node["plain"])
    text = (" · " if isinstance(node, nodes.row) else "").join(map(words, node.children))
    if "names_in_glossary" in node or isinstance(node, addnodes.desc_name):
        return f'<b data-pagefind-weight="{TERM_WEIGHT}">{text}</b>'
    return text


def record(app: Sphinx, docname: str, section: nodes.section, parts: list[nodes.Element]) -> str:
    around = sections_around(section)
    number = section_number(app.env, docname, [each["ids"][0] for each in around])
    page, *inner = (each[0].astext() for each in around)
    terms = [
        name
        for part in parts
        for term in part.findall(nodes.strong)
        for name in term.get("names_in_glossary", [])
    ]
    # Search weighs `title` and `terms`; the other two only label the hit.
    meta = {
        "title": section[0].astext(),
        "terms": ", ".join(terms),
        "heading": f"{number} {': '.join(inner) or page}".strip(),
        "page": page if inner else "Opening" if chapter_number(docname) else "",
    }
    head = "".join(
        f'<meta data-pagefind-meta="{key}[content]" content="{escape(value)}">'
        for key, value in meta.items()
    )
    heading = f'<h1 id="{section["ids"][0]}">{words(section[0])}</h1>'
    body = "".join(f'<p id="{part["ids"][0]}">{words(part)}</p>' for part in parts)
    return f'<html lang="en"><head>{head}</head><body>{heading}{body}</body></html>'


def records_file(app: Sphinx, docname: str) -> Path:
    """Kept between builds, because Sphinx writes only the pages that have changed."""
    return Path(app.doctreedir, f"{docname}.search.json")


def note_passages(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    parts = defaultdict(list)
    for count, passage in enumerate(passages(doctree)):
        if isinstance(passage, nodes.caption):  # Sphinx would write a caption's own id twice
            passage[:] = [nodes.inline("", "", *passage.children)]
            passage = passage[0]
        if passage is not (section := sections_around(passage)[-1])[0]:
            passage["ids"] = passage["ids"] or [f"passage-{count}"]
            parts[section].append(passage)
    records = [record(app, docname, each, parts[each]) for each in doctree.findall(is_section)]
    records_file(app, docname).write_text(json.dumps(records), encoding="utf-8")


def write_index(app: Sphinx, error: Exception | None) -> None:
    """Pagefind's Python interface waits 0.1 s for each record, so its command reads them as files.

    They lie in a folder named after their page, from which the dialog takes the page's address.
    """
    if error:
        return
    shutil.rmtree(index := Path(app.outdir, "pagefind"), ignore_errors=True)
    with tempfile.TemporaryDirectory() as folder:
        for docname in app.env.found_docs:
            (page := Path(folder, app.builder.get_target_uri(docname))).mkdir(parents=True)
            records = json.loads(records_file(app, docname).read_text(encoding="utf-8"))
            for number, content in enumerate(records):
                (page / f"{number}.html").write_text(content, encoding="utf-8")
        command = [sys.executable, "-m", "pagefind", f"--site={folder}", f"--output-path={index}"]
        done = subprocess.run(command, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise ExtensionError(f"Pagefind could not index the book:\n{done.stdout}{done.stderr}")


def replace_sphinx_search(app: Sphinx) -> None:
    app.builder.search = False
    app.config.html_additional_pages["search"] = "search.html"


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", replace_sphinx_search)
    app.connect("doctree-resolved", note_passages, priority=900)
    app.connect("build-finished", write_index)
    app.add_js_file("search.js", type="module")  # every page has the dialog
