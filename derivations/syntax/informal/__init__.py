"""Reading mathematics as it is published, where nothing is declared.

    text ─▶ tokens ─▶ tree ─▶ how the text uses its letters ─▶ a search for sorts ─▶ terms

What cannot be interpreted becomes an unknown. A proof with unknowns holds whatever they mean, and
a counterexample with unknowns refutes nothing.
"""

from .attempt import Knowledge, Stages
from .inference import ShapeError, Understanding, understand, understand_chain, understood
from .parsing import parse
from .reaching import grouped
from .survey import survey
from .trees import Tree, spelled
from .usage import Usage

__all__ = [
    "Knowledge", "ShapeError", "Stages", "Tree", "Understanding", "Usage", "grouped", "parse",
    "spelled", "survey", "understand", "understand_chain", "understood",
]  # fmt: skip
