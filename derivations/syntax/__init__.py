"""Reading and printing mathematics, over one table of notation."""

from ..terms import Term
from .names import Notation
from .printing import latex, latex_declaration, text, text_declaration

Term.printers.update(latex=latex, text=text)

__all__ = ["Notation", "latex", "latex_declaration", "text", "text_declaration"]
