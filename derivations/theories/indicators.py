"""The indicator of an inequality."""

from ..terms.build import ceil, larger, smaller
from ..terms.declaration import Trait
from ..terms.definition import define
from ..terms.nodes import Var

_x = Var("x")

# 1 where x > 0, and 0 elsewhere.
HEAVISIDE = define(
    "heaviside",
    (_x,),
    ceil(smaller(larger(_x, 0), 1)),
    spellings="heaviside",
    words="indicator",
    traits=Trait.NON_NEGATIVE,
)
