"""Information theory on finite sets."""

from ..terms.build import ceil, log, sum_over
from ..terms.declaration import Trait
from ..terms.definition import define
from ..terms.linear import DISTRIBUTION, X
from ..terms.nodes import Var
from ..terms.sorts import vector

_p, _x = Var("p", vector(X)), Var("x", X)

ENTROPY = define(
    "entropy",
    (_p,),
    # Where p(x) = 0 the logarithm is taken of 1, so that 0 log 0 is 0.
    -sum_over(_x, _p(_x) * log(_p(_x) + 1 - ceil(_p(_x)))),
    domain=DISTRIBUTION(_p),
    spellings="entropy Ent",
    words="entropy",
    traits=Trait.NON_NEGATIVE | Trait.OPAQUE,
)
