"""The opening section: standing assumptions, and the kernel's own definitions."""

from .. import symbols
from ..symbols import Q, Q_hat_pi, Q_pi, Q_star, V_pi, V_star, eq, r
from ..terms import Term, open_with, ops, unfold
from .document import Display, Paragraph, Reference, Section, formula, words


def _defined(term: Term) -> Term:
    """The equation that defines the term, or the operator that it applies."""
    if term.op is ops.APPLY:
        operator, argument = term.args
        return eq(term, open_with(unfold(operator), argument))
    return eq(term, unfold(term))


def _definitions(*terms: Term, punctuation: str) -> Display:
    return Display(tuple(formula(_defined(term)) for term in terms), punctuation)


def setting() -> Section:
    blocks = (
        Paragraph(
            words(
                "A Markov decision process has finite, non-empty sets $S$ of states and $A$ of "
                "actions, and a discount factor $0 < \\gamma < 1$. The reward $r$ is a vector over "
                "$S \\times A$ with entries in $[0, R_{\\max}]$, where $R_{\\max} > 0$. The "
                "transition matrix $P$ has one row for each pair $(s, a)$, and is row-stochastic: "
                "each row is a distribution, here $P(\\cdot \\mid s, a)$ over next states. "
                "A policy $\\pi$ gives a distribution $\\pi(\\cdot \\mid s)$ over actions in each "
                "state, and the matrix $\\Pi$ averages over it: "
                "$(\\Pi Q)(s) = \\sum_a \\pi(a \\mid s) Q(s, a)$. For another policy $\\pi'$ "
                "that matrix is $\\Pi^{\\pi'}$. We define"
            )
        ),
        _definitions(symbols.P_pi(), Q_pi(), V_pi(), punctuation="."),
        Paragraph(
            words(
                "Throughout, $Q$, $Q'$ and the iterates $\\hat Q_k$ are any real vectors over "
                "$S \\times A$, and $V$ and "
                "$V'$ any over $S$. The vector $\\max_a Q$ has the entries $\\max_a Q(s, a)$, and "
                "$\\pi \\in \\operatorname{greedy}(Q)$ means that $\\Pi Q = \\max_a Q$. "
                "The Bellman operators are"
            )
        ),
        _definitions(symbols.T(Q), symbols.T_pi(Q), punctuation="."),
        Paragraph(
            words(
                "We write ", Q_star, " for the fixed point of $T$, once it is shown to exist. "
                "We put ", _defined(V_star),
                ", and let $\\pi^\\star$ be any policy that is greedy for ", Q_star, ".",
            )
        ),
        Paragraph(
            words(
                "An estimated model has transitions $\\hat P$ and a reward $\\hat r$, under the "
                "same assumptions. Its values and its optimal policy $\\hat\\pi^\\star$ use the "
                "true reward ", r, ", and its operator uses $\\hat r$:",
            ),
            new=True,
        ),
        _definitions(Q_hat_pi(), symbols.T_hat(Q), punctuation="."),
        Paragraph(
            words(
                "They come from a generative model if, at each pair $(s, a)$, we draw $N$ "
                "independent next states from $P(\\cdot \\mid s, a)$, and "
                "$\\hat P(s' \\mid s, a)$ is the fraction of them that are $s'$. Where $\\hat r$ "
                "is estimated too, each draw pays a reward in $[0, R_{\\max}]$ with mean "
                "$r(s, a)$, and $\\hat r(s, a)$ is the average. Draws at different pairs may "
                "depend on each other. A result that names no such model holds for any $\\hat P$. "
                "A hypothesis on random quantities is to hold whatever the draws."
            )
        ),
        Paragraph(
            words(
                "Subscripts name any other model, as in $Q^\\pi_{P, \\hat r, \\gamma}$. "
                "Inequalities between vectors hold entry by entry, and a number beside a vector "
                "stands for that multiple of $\\mathbf{1}$, the vector of ones. The norm "
                "$\\|v\\|_\\infty$ is the largest absolute entry of a vector, and "
                "$\\|M\\|_\\infty$ the largest absolute row sum of a matrix. We write "
                "$\\langle u, v \\rangle$ for the inner product, and $I(y)$ for the unit vector at "
                "$y$, whose entries are $\\operatorname{kronecker}(x, y)$. $X$ and $Y$ are any "
                "finite, non-empty sets, $k \\ge 0$ and $n \\ge 1$ are integers, $\\epsilon > 0$ "
                "and $0 < \\delta < 1$. A proof uses earlier results, algebra, and standard facts, "
                "which rest on the axioms of ", Reference("foundations"), ".",
            ),
            new=True,
        ),
    )  # fmt: skip
    return Section("setting", words("Setting"), blocks)
