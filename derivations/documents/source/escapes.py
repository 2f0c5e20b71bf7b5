"""Undoing what authors write to get a formula through Markdown unharmed.

Hugo, Hexo, kramdown and GitHub take a backslash off punctuation before MathJax sees it. Pandoc and
Jupyter do not, and only the file's own spelling tells which it was written for.
"""

from __future__ import annotations

import html
import re

from .tokens import Excerpt, Source

TEMPLATE_TAG = r"\{\{[<%][^\n]{0,500}?[>%]\}\}|\{%-?[ ]*/?[a-z][^\n]{0,500}?%\}"
_SIGN_OF_ESCAPES = re.compile(r"\\_(?:[{\\]|[^\W_]\b|\w\\)|\^\{?\\\*|\\\*\}|\\\\[}()]|\\{4}")
_DOUBLE_DOLLARS = re.compile(r"\$\$.*?\$\$", re.DOTALL)
_SPECIAL = re.compile(
    rf"(?P<run>\\+)(?P<next>[^\\]?)|(?P<entity>&(?:[a-zA-Z]{{2,8}}|#\w{{2,6}});)"
    rf"|<br ?/?>|{TEMPLATE_TAG}"
)
_ENTITIES = re.compile(r"&(?:[lg][te]|amp|nbsp|e[mn]sp|thinsp|quot|apos|ast|vert|#\w+);")


class Escapes:
    def __init__(self, text: str) -> None:
        # kramdown leaves alone what stands between $$, and nothing else.
        parts = {True: "".join(_DOUBLE_DOLLARS.findall(text)), False: _DOUBLE_DOLLARS.sub("", text)}
        self.used = {doubled for doubled, part in parts.items() if _SIGN_OF_ESCAPES.search(part)}
        # A bar with a subscript was meant as a norm, whatever the page shows.
        self.bars_are_norms = bool(re.search(r"(?<!\\)\\\|\\?_", text)) and r"\\|" not in text

    def undone(self, source: Source, text: str, start: int, opener: str) -> Excerpt:
        """The formula `text`, which stands at `start` in the source, as TeX is to get it."""
        plain = "_*<>[]()+-=" + "|" * ((opener == "$$") in self.used and not self.bars_are_norms)
        all_doubled = not re.search(r"(?<!\\)\\[A-Za-z]", text)

        def meant(found: re.Match[str]) -> str:
            if found["entity"]:
                known = _ENTITIES.fullmatch(found[0])
                return re.sub(r"[\s\0]", " ", html.unescape(found[0])) if known else found[0]
            if not found["run"]:
                return " "
            count, after = len(found["run"]), found["next"]
            if not self.used and after not in ("*", "<"):
                return found[0]
            if count == 1:
                return after if after and after in plain else found[0]
            if count <= 3 and after and after in "{}|,;:!#%_":
                return "\\" + after
            if count == 2 and all_doubled and re.match("[A-Za-z]{2}", text[found.end() - 1 :][:2]):
                return "\\" + after
            return "\\" * (2 + (count % 2 and after.isalpha())) + after

        return Excerpt.of_changes(source, text, start, _SPECIAL, meant)
