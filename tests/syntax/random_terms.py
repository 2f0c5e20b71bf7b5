"""Seeded random terms that use every operation, for the printer's and the reader's tests."""

import random
from fractions import Fraction

from derivations.terms import BOOL, INTEGER, REAL, Num, Var, analysis, lam, linear, mdp, ops
from derivations.terms import standard as std
from derivations.terms.build import exists, fill, forall, size
from derivations.terms.linear import X
from derivations.terms.mdp import SA, A, S
from derivations.terms.sorts import matrix, sequence, vector

INDEX_SETS = (S, A, SA, X)
SAMPLES = Var("X", sequence(ops.RANDOM_VARIABLE))
VARIABLES = [
    *(variable for variable in std.STANDARD.values() if not variable.sort.is_sequence),
    *(Var(name) for name in ("x", "c_2", "alpha", "y_bar", "b_prime", "gap", "epsilon_opt")),
    Var("m", INTEGER),
    Var("z", X),
    *(
        Var(name, vector(index))
        for name, index in zip(("u", "nu", "v", "w"), INDEX_SETS, strict=True)
    ),
    Var("M", matrix(X, X)),
    Var("B", matrix(S, S)),
]
SEQUENCES = [std.Q_hat, Var("epsilon", sequence(REAL)), Var("V", sequence(vector(S)))]
DECLARED = [*VARIABLES, *SEQUENCES, SAMPLES]


class Terms:
    def __init__(self, seed):
        self.pick = random.Random(seed).choice
        self.bound = []

    def of(self, sort, depth):
        leaves = [lambda v=v: v for v in VARIABLES + 3 * self.bound if v.sort == sort]
        if sort == BOOL:
            simple, compound = self.statements(depth - 1)
        elif sort == INTEGER:
            simple, compound = self.integers(depth - 1)
        elif sort == REAL:
            simple, compound = self.reals(depth - 1)
        elif sort == SA:
            simple, compound = [lambda: ops.PAIR(self.of(S, 0), self.of(A, 0))], []
        elif sort.is_index:
            simple, compound = [], []
        else:
            simple, compound = self.arrays(sort, depth - 1)
        return self.pick(
            compound if depth > 0 and compound and self.pick(range(5)) else leaves + simple
        )()

    def under(self, sort, body, depth, name=None):
        """A function of a new variable, whose name may well clash."""
        variable = Var(f"bound{len(self.bound)}", sort)
        self.bound.append(variable)
        inside = body(variable) if callable(body) else self.of(body, depth)
        self.bound.pop()
        function = lam(variable, inside)
        name = name or self.pick(["s", "a", "k", "x", "j", "gamma", "pi", "T", "e", "Q"])
        return type(function)(name, sort, function.body)

    def count(self):
        # No subtraction: an index such as k-1 adds a guard when it is read.
        return self.pick([Num(2), std.k, std.n + 1, *(v for v in self.bound if v.sort == INTEGER)])

    def policy(self):
        bound = [v for v in self.bound if v.sort == mdp.pi.sort]
        return self.pick([mdp.pi, std.pi_prime, std.pi_star, std.pi_hat_star, *bound])

    def model(self):
        return (
            self.pick([mdp.P, std.P_hat]),
            self.pick([mdp.r, mdp.r, std.r_hat]),
            self.pick([mdp.gamma] * 5 + [std.delta / 2]),
        )

    def integers(self, d):
        def whole():
            return self.of(INTEGER, d)

        return [lambda: Num(self.pick([0, 1, 2, 10])), lambda: size(self.pick(INDEX_SETS))], [
            lambda: self.pick([ops.ADD, ops.SUB, ops.MUL])(whole(), whole()),
            lambda: self.pick([ops.CEIL, ops.FLOOR])(self.of(REAL, d)),
        ]

    def reals(self, d):
        index, other = self.pick(INDEX_SETS), self.pick(INDEX_SETS)

        def real():
            return self.of(self.pick([REAL, REAL, REAL, INTEGER]), d)

        def array():
            return self.of(vector(index), d)

        def sample(omega):
            return SAMPLES(self.count())(omega) + real()

        def extremum():
            sort = self.pick([mdp.pi.sort, INTEGER, REAL, index])
            guards = {mdp.pi.sort: linear.STOCHASTIC, INTEGER: lambda k: k >= 0}
            where = self.under(sort, guards.get(sort, lambda _: real() <= real()), d)
            op = self.pick([ops.SUPREMUM, ops.INFIMUM, ops.MAXIMUM, ops.MINIMUM])
            return op(where, self.under(sort, REAL, d))

        binary = [ops.ADD, ops.SUB, ops.MUL, ops.DIV, ops.POW, ops.MAX, ops.MIN, analysis.LOG_BASE]
        return [lambda: Num(Fraction(1, 4)), analysis.EULER, lambda: SEQUENCES[1](self.count())], [
            *[lambda: self.pick(binary)(self.of(REAL, d), real())] * 5,
            *[lambda: self.pick([ops.MUL, ops.DIV])(real(), self.of(REAL, d))] * 3,
            *[lambda: self.pick([ops.NEG, ops.ABS, ops.SQRT, ops.EXP, ops.LOG])(self.of(REAL, d))]
            * 3,
            lambda: self.pick([linear.NORM_INF, linear.NORM_1, linear.NORM_2, linear.SPAN])(
                array()
            ),
            lambda: linear.MATRIX_NORM(self.of(matrix(index, other), d)),
            lambda: linear.DOT(array(), array()),
            lambda: ops.APPLY(array(), self.of(index, 0)),
            lambda: ops.DELTA(self.of(index, 0), self.of(index, 0)),
            lambda: self.pick([ops.SUM_OVER, ops.MAX_OVER, linear.MIN_OVER])(
                self.under(index, REAL, d)
            ),
            lambda: self.pick([ops.SUM_RANGE, ops.PRODUCT_RANGE])(
                self.of(INTEGER, d), self.of(INTEGER, d), self.under(INTEGER, REAL, d)
            ),
            lambda: ops.SERIES(self.count(), self.under(INTEGER, REAL, d)),
            lambda: self.pick([ops.LIMIT, ops.LIMSUP])(self.under(INTEGER, REAL, d)),
            lambda: self.pick([ops.EXPECTATION, analysis.VARIANCE])(
                self.under(std.omega.sort, sample, d)
            ),
            lambda: ops.PROBABILITY(
                self.under(std.omega.sort, lambda w: abs(sample(w)) >= real(), d)
            ),
            extremum,
        ]

    def arrays(self, sort, d):
        rows, inner = sort.domain, self.pick(INDEX_SETS)

        def same():
            return self.of(sort, d)

        simple = [lambda: fill(self.pick([0, 1]), sort)]
        compound = [
            lambda: self.pick([ops.ADD, ops.SUB, ops.MAX])(same(), same()),
            lambda: self.pick([ops.NEG, ops.ABS])(same()),
            lambda: self.of(REAL, d) * same(),
            lambda: self.pick([ops.MUL, ops.DIV])(same(), self.of(REAL, d)),
            lambda: ops.SUM_RANGE(0, self.count(), self.under(INTEGER, sort, d)),
        ]
        if sort.is_matrix:
            columns = sort.codomain.domain
            compound += [
                lambda: self.of(matrix(rows, inner), d) @ self.of(matrix(inner, columns), d),
                lambda: linear.TRANSPOSE(self.of(matrix(columns, rows), d)),
            ]
            if rows == columns:
                simple += [lambda: linear.identity(rows)]
                compound += [lambda: same() ** -1, lambda: same() ** self.count()]
            if sort == matrix(SA, SA):
                simple += [lambda: mdp.TRANSITION(self.of(mdp.P.sort, d), self.policy())] * 2
            if sort == matrix(S, SA):
                simple += [lambda: mdp.POLICY_MATRIX(self.policy())] * 2
            return simple, compound
        compound += [
            lambda: self.of(matrix(rows, inner), d) @ self.of(vector(inner), d),
            lambda: self.of(vector(inner), d) @ self.of(matrix(inner, rows), d),
            lambda: ops.APPLY(self.of(matrix(inner, rows), d), self.of(inner, 0)),
            lambda: self.under(rows, REAL, d),
        ]
        if rows in (S, SA):
            on_states = rows == S
            value, best = (mdp.V_VALUE, mdp.V_STAR) if on_states else (mdp.Q_VALUE, mdp.Q_STAR)
            optimal = mdp.BELLMAN_V if on_states else mdp.BELLMAN
            evaluating = mdp.BELLMAN_POLICY_V if on_states else mdp.BELLMAN_POLICY
            simple += [
                lambda: value(*self.model(), self.policy()),
                lambda: best(*self.model()),
                lambda: SEQUENCES[2 if on_states else 0](self.count()),
            ]
            compound += [
                lambda: optimal(*self.model())(same()),
                lambda: (evaluating(*self.model(), self.policy()) ** self.count())(same()),
                lambda: (
                    mdp.STATE_MAX(self.of(vector(SA), d))
                    if on_states
                    else mdp.ADVANTAGE(*self.model(), self.policy())
                ),
            ]
        return simple, compound

    def statements(self, d):
        index = self.pick(INDEX_SETS)
        sort = self.pick([REAL, REAL, REAL, vector(index), vector(SA), matrix(index, index)])

        def statement():
            return self.of(BOOL, d)

        def chain():
            middle = self.of(sort, d)
            return (self.of(sort, d) <= middle) & (middle < self.of(sort, d))

        relations = [lambda: self.pick(ops.RELATIONS)(self.of(sort, d), self.of(sort, d))]
        bound = self.pick([std.k, std.n, mdp.pi, mdp.s, mdp.Q, mdp.gamma, Var("x")])
        return relations, [
            *relations * 8,
            chain,
            lambda: self.pick([ops.AND, ops.OR, ops.IMPLIES, ops.IFF])(statement(), statement()),
            lambda: ops.NOT(statement()) | self.pick([ops.TRUE, ops.FALSE])(),
            lambda: self.pick([std.for_every, std.for_every, forall, exists])(bound, statement()),
            lambda: ops.FORALL(self.under(self.pick([index, sort]), BOOL, d)),
            lambda: ops.EQ(ops.CHOOSE(self.under(REAL, BOOL, d)), self.of(REAL, d)),
            lambda: ops.TENDS(self.under(INTEGER, sort, d), self.of(sort, d)),
            lambda: self.of(vector(index), d) >= self.of(REAL, d),
            lambda: self.pick([linear.STOCHASTIC, linear.INVERTIBLE])(
                self.of(matrix(index, index), d)
            ),
            lambda: linear.DISTRIBUTION(self.of(vector(index), d)),
            lambda: mdp.GREEDY(self.policy(), self.of(vector(SA), d)),
        ]
