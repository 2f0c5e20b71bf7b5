r"""Documents as people write them: split into steps, and checked.

    >>> [link.text for link in relations(split(r"So $x = y \leq z$."))]
    ['x = y', 'y \\le z']

`split` and `split_file` give the pieces of a text in order; `pieces.py` describes each kind.
"""

from .source.pieces import (
    Directive,
    DocumentError,
    Formula,
    Notice,
    Piece,
    Place,
    Prose,
    Relation,
    Structure,
)
from .source.splitting import MARKUPS, Markup, relations, split, split_file

__all__ = [
    "MARKUPS", "Directive", "DocumentError", "Formula", "Markup", "Notice", "Piece", "Place",
    "Prose", "Relation", "Structure", "relations", "split", "split_file",
]  # fmt: skip
