"""Text that its writer has crossed out, which a reader of formulas would take as standing."""

import re

STRUCK_OUT = re.compile(
    r"(?<!~)~~[^\s~](?:[^~]*[^\s~])?~~|\\(?:[sx]out|st|[bx]?cancel)\b|<(?:s|del|strike)>|\u0336"
)
