"""Opens work_page.js on a copy of the site, and sets up what the browser has stored."""

import json
from pathlib import Path

from grading.samples import starter

NAME = "03_cart"
PATH = f"{NAME}.ipynb"
MOUNT = """async ([script, name, exercise]) => {
  const place = document.querySelector("article") ?? document.body;
  await (await import(script)).mount(place, name, exercise);
}"""
# A tab that is asleep hears nothing from the others.
DEAF = """Object.defineProperty(BroadcastChannel.prototype, "onmessage", { set() {} })"""
BLOCKED = """indexedDB.open = () => { throw new DOMException("Denied", "SecurityError") }"""
# What localForage made for the first edition's JupyterLite, which added one store at a time.
STORE_AS_FIRST_EDITION = """async (stores) => {
  const request = indexedDB.open("Grow Your Own Trees", 4);
  request.onupgradeneeded = () => ["files", "local-forage-detect-blob-support", "counters",
    "checkpoints"].forEach((name) => request.result.createObjectStore(name));
  await new Promise((done) => request.onsuccess = done);
  const transaction = request.result.transaction(Object.keys(stores), "readwrite");
  for (const [name, items] of Object.entries(stores)) {
    for (const [key, item] of Object.entries(items)) transaction.objectStore(name).put(item, key);
  }
  await new Promise((done) => transaction.oncomplete = done);
  request.result.close();
}"""


def add_to(site):
    from booksite.npm import deno

    script = str(Path(__file__).with_suffix(".js"))
    output = f"--output={site / '_static' / 'work_page.js'}"
    deno("bundle", "--config=deno.json", "--platform=browser", output, script)
    (site / "blank.html").write_text("<!doctype html><html lang=en><title>Blank</title>")


def open_page(context, address, exercise="best_split", before=None, at="blank.html"):
    page = context.new_page()
    # Playwright subscribes without waiting, so a late listener can miss the chooser.
    page.on("filechooser", lambda _: None)
    if before:
        page.add_init_script(before)
    page.goto(address + at)
    page.evaluate(MOUNT, [f"{address}_static/work_page.js", NAME, exercise])
    return page


def limit_storage(page, **quota):
    session = page.context.new_cdp_session(page)
    session.send("Storage.overrideQuotaForOrigin", {"origin": page.evaluate("origin"), **quota})


def area(page):
    return page.get_by_role("textbox", name="Answer", exact=True)


def write(page, text):
    area(page).fill(text)
    return page.evaluate("answer.saved()")


def sources(page, name=NAME):
    cells = page.evaluate("(name) => work.loadNotebook(name)", name)["cells"]
    return {cell["id"]: cell["source"] for cell in cells}


def versions_in(place):
    """The texts that an open list of versions offers, newest first."""
    choice, texts = place.get_by_role("combobox", name="Version"), []
    choice.wait_for()
    for index in range(choice.locator("option").count()):
        choice.select_option(index=index)
        texts.append(place.get_by_role("group", name="The chosen version").text_content())
    return texts


def notebook_with(answers, name=NAME):
    notebook = starter(name)
    for cell in notebook["cells"]:
        cell["source"] = answers.get(cell["id"].removeprefix("answer-"), "".join(cell["source"]))
    return notebook


def first_edition(answers):
    """Its exercises were in another order, its words differed, and it did not name itself."""
    notebook = notebook_with(answers)
    notebook["metadata"]["treecourse"] = {"digest": "392371635ce7a16b"}
    notebook["cells"][2:] = reversed(notebook["cells"][2:])
    for position, cell in enumerate(notebook["cells"]):
        cell["source"] = cell["source"].replace('    """', '    """Once: ', 1)
        if cell["id"].startswith("cell-"):
            cell["id"] = f"cell-{position}"
    return notebook


def item(path, content, modified="2026-12-01T10:00:00.000Z"):
    """A file as JupyterLite stores it."""
    kind = ("file", "text", "text/x-python")
    if isinstance(content, dict):
        kind = ("notebook", "json", "application/json")
    facts = {"name": path, "path": path, "last_modified": modified, "created": modified}
    facts |= {"content": content, "size": len(json.dumps(content)), "writable": True}
    return facts | dict(zip(("type", "format", "mimetype"), kind, strict=True))


def store_as_first_edition(context, address, files, **stores):
    with context.new_page() as page:
        page.goto(f"{address}blank.html")
        page.evaluate(STORE_AS_FIRST_EDITION, {"files": {f["path"]: f for f in files}, **stores})
