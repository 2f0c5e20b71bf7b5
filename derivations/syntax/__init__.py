"""Reading and printing mathematics, over one table of notation."""

from .. import theories  # noqa: F401 - they declare their spellings
from ..terms import Term
from .faults import ReadError
from .interpretations import Interpretation, interpretations
from .names import Name, Notation
from .printing import latex, latex_declaration, text, text_declaration
from .scope import Reading, Scope, read

Term.printers.update(latex=latex, text=text)

__all__ = [
    "Interpretation", "Name", "Notation", "ReadError", "Reading", "Scope",
    "interpretations", "latex", "latex_declaration", "read", "text", "text_declaration",
]  # fmt: skip
