"""Works an exercise in its chapter, as a learner does."""

from grading.samples import saved


def import_notebooks(page, notebooks):
    files = [
        {"name": f"{name}.ipynb", "mimeType": "application/json", "buffer": saved(notebook)}
        for name, notebook in notebooks.items()
    ]
    page.locator("#transfer input[type=file]").set_input_files(files)


class Exercise:
    """It is opened if it is folded."""

    def __init__(self, page, name):
        self.page, self.fold = page, page.locator(f"[data-exercise={name}]")
        if self.fold.get_attribute("open") is None:
            self.fold.locator("> summary").click()
        self.editor = self.fold.get_by_role("textbox", name="Your answer")
        self.status = self.fold.locator(".actions [role=status]")
        self.score = self.fold.locator(".exercise-score")
        self.editor.wait_for()

    def write(self, text, box=None):
        (box or self.editor).click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.press("Delete")
        self.page.keyboard.insert_text(text)

    def press(self, label):
        self.fold.get_by_role("button", name=label, exact=True).click()

    def wait(self):
        self.fold.locator(".actions .primary[aria-disabled=false]").wait_for()

    def finish(self, label):
        """Presses a button, and gives the status line once the work is done."""
        self.press(label)
        self.wait()
        return self.status.inner_text()

    def check(self, text):
        self.write(text)
        return self.finish("Check")
