"""The text of a student's file, whatever it was written in."""

import json
import re
from html.parser import HTMLParser
from pathlib import Path

from .tables import cleaned

MAX_BYTES = 2**20  # of a student's text
MAX_NOTEBOOK = 64 * 2**20  # which holds its plots too
SUFFIXES = (".tex", ".md", ".markdown", ".txt", ".qmd", ".rmd", ".ipynb")
_TYPED_ONLINE = re.compile(r"(?:_text|onlinetext)\.html$")  # as Canvas and Moodle name it
_CODE = "<!-- a cell of code -->"  # as a comment, it is in no answer, and yet it is work
_CHUNK = re.compile(r"(?ms)^```+ ?\{[a-z].*?^```+ *$")
_HEADER = re.compile(r"(?s)\A---\n(?=\w[\w-]*:).*?\n(?:---|\.\.\.) *(?:\n|\Z)")
_MACROS = re.compile(r"(?m)^\$+ *(\\(?:(?:re)?newcommand|def|DeclareMathOperator)\b.*?) *\$+ *$")


class _Page(HTMLParser):
    """What an editor in a browser saves, as Markdown."""

    def __init__(self, has_a_title: bool) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._skipped = {"head", "title", "script", "style", "math", *["h1"] * has_a_title}
        self._within: str | None = None
        self._counts: list[int] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._within = self._within or (tag if tag in self._skipped else None)
        if tag == "ol":
            self._counts.append(0)
        elif tag == "li" and self._counts:
            self._counts[-1] += 1
            self.parts.append(f"\n{'    ' * len(self._counts[1:])}{self._counts[-1]}. ")
        elif tag == "img":  # Canvas keeps the LaTeX of a formula beside its picture
            latex = dict(attrs).get("data-equation-content")
            self.parts.append(f"${latex}$" if latex else "![picture]()")
        elif re.fullmatch("h[1-6]", tag) and not self._within:
            self.parts.append(f"\n{'#' * int(tag[1])} ")
        else:
            marks = {"sup": "^{", "sub": "_{", "br": "\n", "li": "\n", "s": "<s>", "del": "<del>"}
            self.parts.append(marks.get(tag, ""))

    def handle_endtag(self, tag: str) -> None:
        if tag == self._within:
            self._within, self._skipped = (
                None,
                self._skipped - {"h1"} if tag == "h1" else self._skipped,
            )
        elif tag == "ol" and self._counts:
            self._counts.pop()
        elif tag in ("sup", "sub") or re.fullmatch("p|div|tr|h[1-6]", tag):
            self.parts.append("}" if tag in ("sup", "sub") else "\n")

    def handle_data(self, data: str) -> None:
        if not self._within:
            self.parts.append(re.sub(r"\s+", " ", data))


def _of_page(source: str, has_a_title: bool) -> str:
    page = _Page(has_a_title)
    page.feed(source)
    page.close()
    return re.sub(r"(?m)^ (?! )| +$", "", "".join(page.parts))


def _of_notebook(source: str) -> str | None:
    try:
        cells = [(x["cell_type"], "".join(x["source"])) for x in json.loads(source)["cells"]]
    except (ValueError, KeyError, TypeError, RecursionError):
        return None
    return "\n\n".join(_CODE if kind == "code" else text for kind, text in cells if text.strip())


def is_text(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES or bool(_TYPED_ONLINE.search(path.name))


def is_plain(path: Path) -> bool:
    """A link could lead to the key, or to another student's work."""
    return path.is_file() and not path.is_symlink()


def text_of(path: Path) -> str | None:
    """LaTeX as it is, and anything else as Markdown. None if it cannot be read."""
    suffix = path.suffix.lower()
    try:
        most = MAX_NOTEBOOK if suffix == ".ipynb" else MAX_BYTES
        if not (is_text(path) and is_plain(path)) or path.stat().st_size > most:
            return None
        source = path.read_text("utf-8-sig")
    except (OSError, UnicodeDecodeError):
        return None
    if suffix == ".html":
        source = _of_page(source, has_a_title=path.name.endswith("_text.html"))
    text = _of_notebook(source) if suffix == ".ipynb" else source
    if text is None or len(text) > MAX_BYTES:
        return None
    if suffix == ".tex":
        return cleaned(text)
    return cleaned(_MACROS.sub(r"\1", _CHUNK.sub(_CODE, _HEADER.sub("", cleaned(text)))))
